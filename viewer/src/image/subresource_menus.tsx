// Chooses a mip, slice, plane, sample and format, where there is a choice.
import { askJson } from "../data/api";
import { useCapture, type Copy } from "../data/capture";
import { copyQuery, type ImageSlice } from "../data/held";
import { useLoad } from "../data/load";
import { copySettings, isImage } from "../data/lookup";
import { planeName } from "../data/text";
import { Menu } from "../parts/controls";
import { adjust, type Route } from "../route";
import { noTone } from "./tone";

const parts = [
  ["mip", "Mip"],
  ["slice", "Slice"],
  ["plane", "Plane"],
] as const;

const numbered = (numbers: number[], from = 0) =>
  numbers.map((each): [number, string] => [each, String(from + each)]);
const named = (part: string, numbers: number[], format?: string) =>
  numbers.map((each): [number, string] => [
    each,
    (part === "plane" && planeName(format, each)) || String(each),
  ]);
const below = (count: number) => Array.from({ length: count }, (_, index) => index);

/** The address's slice of a volume and sample, kept within what `copy` has. */
export function partOfRoute(route: Route, copy?: Copy) {
  const within = (name: string, count = 1) =>
    Math.min(Math.max(Math.floor(route.number(name) ?? 0), 0), count - 1);
  return { z: within("z", copy?.depth), sample: within("sample", copy?.samples) };
}

export function SampleMenu({ route, copy }: { route: Route; copy: Copy }) {
  if (copy.samples <= 1) return null;
  return (
    <Menu
      label="Sample"
      value={partOfRoute(route, copy).sample}
      options={numbered(below(copy.samples))}
      onChange={(sample) => adjust({ sample })}
    />
  );
}

/** The slices of a volume that one copy holds. */
export function DepthMenu({ route, copy }: { route: Route; copy: Copy }) {
  if (copy.depth <= 1) return null;
  return (
    <Menu
      label="Slice"
      value={partOfRoute(route, copy).z}
      options={numbered(below(copy.depth), copy.start)}
      onChange={(z) => adjust({ z })}
    />
  );
}

/** All parts of a texture, whichever copies hold them. */
export function ResourceMenus({ image }: { image: ImageSlice }) {
  const resource = useCapture().resources.get(image.resource);
  if (!resource) return null;
  const slicesAt = (mip: number) => Math.max(resource.slices, resource.depth >> mip);
  const hasTwoPlanes = planeName(resource.format, 1);
  const counts = { mip: resource.mips, slice: slicesAt(image.mip), plane: hasTwoPlanes ? 2 : 1 };
  const chooseMip = (mip: number) =>
    adjust({
      mip,
      slice: Math.min(image.slice, slicesAt(mip) - 1),
      camera: null,
      x: null,
      y: null,
    });
  return (
    <>
      {parts.map(
        ([part, label]) =>
          counts[part] > 1 && (
            <Menu
              label={label}
              value={image[part]}
              options={named(part, below(counts[part]), resource.format)}
              onChange={
                part === "mip"
                  ? chooseMip
                  : (to) => adjust({ [part]: to, format: null, ...(part === "plane" && noTone) })
              }
            />
          ),
      )}
    </>
  );
}

/** For a copy that is stored with no type. `format` is the one on show. */
export function FormatMenu({ copy, format }: { copy: Copy; format?: string }) {
  const { file } = useCapture();
  const { value } = useLoad(
    () =>
      copy.format?.endsWith("_TYPELESS")
        ? askJson<{ viewed_as: string[]; family: string[] }>("formats", {
            file,
            ...copyQuery(copy),
            redo: null,
          })
        : undefined,
    [file, copy],
  );
  if (!value?.family.length) return null;
  const { viewed_as: viewed, family } = value;
  const options = [...new Set([...viewed, ...family])].map((each): [string, string] => [
    each,
    viewed.includes(each) ? `${each} (a view's)` : each,
  ]);
  return (
    <>
      <Menu
        label="Format"
        value={format}
        options={options}
        onChange={(format) => adjust({ format })}
      />
      {viewed.length > 1 && <span class="badge gap">views of {viewed.length} formats</span>}
    </>
  );
}

export function SubresourceMenus({ copy }: { copy: Copy }) {
  const capture = useCapture();
  const all = (capture.copiesOfResource.get(copy.resource) ?? []).filter(isImage);
  return (
    <>
      {parts.map(([part, label]) => {
        const kin = all.filter((other) =>
          parts.every(([each]) => each === part || other[each] === copy[each]),
        );
        const choices = [...new Set(kin.map((other) => other[part]))].sort((a, b) => a - b);
        const choose = (choice: number) => {
          const copies = kin.filter((other) => other[part] === choice);
          const nearest =
            copies.findLast((other) => other.event <= copy.event) ?? copies[0] ?? copy;
          adjust({
            ...copySettings(nearest),
            ...(part === "mip" && { camera: null, x: null, y: null }),
            ...(part === "plane" && noTone),
          });
        };
        return (
          choices.length > 1 && (
            <Menu
              label={label}
              value={copy[part]}
              options={named(part, choices, capture.resources.get(copy.resource)?.format)}
              onChange={choose}
            />
          )
        );
      })}
    </>
  );
}
