// Marks over an image: where a draw falls, which tests it fails, and how often a pass draws.
import { ask } from "../data/api";
import type { ImageSlice, Moment } from "../data/held";
import type { Provenance } from "../data/runtime";

export const overlayNames = {
  highlight: "Highlight",
  wireframe: "Wireframe",
  depth: "Depth test",
  stencil: "Stencil test",
  overdraw: "Overdraw",
};
export type OverlayKind = keyof typeof overlayNames;
export const overlayKinds = Object.keys(overlayNames) as OverlayKind[];

export interface Overlay {
  kind: OverlayKind;
  /** For each texel: 0 if untouched, then 1 if it passes and 2 if it fails, or else a count. */
  marks: Uint8Array;
  replay: Provenance;
}

type Colour = [number, number, number];

// The same as in src/inspect/overlay_image.cpp. A mark has the last entry that it reaches.
const tests: [number, string, Colour][] = [
  [1, "passes", [0, 200, 90]],
  [2, "fails", [240, 30, 30]],
];
export const legends: Record<OverlayKind, [mark: number, name: string, Colour][]> = {
  highlight: [[1, "covered", [255, 0, 255]]],
  wireframe: [[1, "edge", [255, 230, 0]]],
  depth: tests,
  stencil: tests,
  overdraw: [
    [1, "1", [40, 70, 200]],
    [2, "2", [0, 170, 200]],
    [3, "3–4", [60, 190, 60]],
    [5, "5–8", [240, 220, 0]],
    [9, "9–16", [250, 130, 0]],
    [17, "more", [240, 30, 30]],
  ],
};

export async function loadOverlay(
  file: number,
  kind: OverlayKind,
  image: ImageSlice & { sample: number },
  at: Moment,
  signal: AbortSignal,
): Promise<Overlay> {
  const response = await ask("overlay", { file, kind, ...image, ...at, redo: 1 }, { signal });
  const replay = JSON.parse(response.headers.get("Frameproof-Replay") ?? "") as Provenance;
  return { kind, replay, marks: new Uint8Array(await response.arrayBuffer()) };
}

export function paintOverlay(data: Uint8ClampedArray, { kind, marks }: Overlay): void {
  const colours = Array.from(
    { length: 256 },
    (_, mark) => legends[kind].findLast(([from]) => from <= mark)?.[2],
  );
  marks.forEach((mark, texel) => {
    const [at, colour] = [4 * texel, colours[mark]];
    if (colour) {
      data.set(colour, at);
      data[at + 3] = 255;
    } else if (kind !== "wireframe")
      for (let channel = at; channel < at + 3; ++channel)
        data[channel] = Math.floor((data[channel] as number) / 3);
  });
}

export function markText({ kind }: Overlay, mark = 0): string {
  if (kind === "overdraw") return `${mark}${mark === 255 ? " or more" : ""} drawn here`;
  return legends[kind].findLast(([from]) => from <= mark)?.[1] ?? "untouched";
}
