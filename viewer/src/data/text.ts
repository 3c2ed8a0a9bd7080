// Numbers and sizes as people read them.
import type { Copy, Resource } from "./capture";

/** The shortest decimal that gives a 32-bit float back exactly. */
export function floatText(value: number): string {
  if (Object.is(value, -0)) return "-0";
  if (Math.fround(value) !== value || !Number.isFinite(value)) return String(value);
  for (let digits = 1; ; ++digits) {
    const shorter = Number(value.toPrecision(digits));
    if (Math.fround(shorter) === value) return String(shorter);
  }
}

export const roughText = (value: number) => String(Number(value.toPrecision(4)));

export function sizeText(bytes: number): string {
  const step = Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), 3);
  return `${Number((bytes / 1024 ** step).toFixed(1))} ${["B", "KiB", "MiB", "GiB"][step]}`;
}

export function countText(count: number, noun: string, plural = `${noun}s`): string {
  return `${count.toLocaleString("en")} ${count === 1 ? noun : plural}`;
}

export function extentText(resource: Resource): string {
  if (resource.dimension === "buffer") return sizeText(resource.width);
  const { width, height, depth, slices, mips, samples } = resource;
  return [
    `${width}×${height}${depth > 1 ? `×${depth}` : ""}`,
    slices > 1 && `${slices} slices`,
    mips > 1 && `${mips} mips`,
    samples > 1 && `${samples} samples`,
  ]
    .filter(Boolean)
    .join(", ");
}

export function planeName(format: string | undefined, plane: number): string | undefined {
  if (/G8X24|S8|R24G8/.test(format ?? "")) return ["depth", "stencil"][plane];
  return /^(NV1[12]|P01[06])$/.test(format ?? "") ? ["luma", "chroma"][plane] : undefined;
}

/** As "mip 2, slice 1". Empty for the first subresource. `format` is the resource's. */
export function subresourceText(
  copy: Pick<Copy, "mip" | "slice" | "plane">,
  format?: string,
): string {
  return (["mip", "slice", "plane"] as const)
    .filter((part) => copy[part] > 0)
    .map((part) => (part === "plane" && planeName(format, copy.plane)) || `${part} ${copy[part]}`)
    .join(", ");
}

/** Any value of JSON on one line, without its quotes. */
export function valueText(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(valueText).join(", ")}]`;
  if (value === null || typeof value !== "object") return String(value);
  const fields = Object.entries(value).map(([name, field]) => `${name}=${valueText(field)}`);
  return `{${fields.join(", ")}}`;
}
