// Chooses a mip, slice, plane and sample, where there is a choice.
import { useCapture, type Copy } from "../data/capture";
import { copySettings, isImage } from "../data/lookup";
import { Menu } from "../parts/controls";
import { adjust, type Route } from "../route";

const parts = [
  ["mip", "Mip"],
  ["slice", "Slice"],
  ["plane", "Plane"],
] as const;

const numbered = (numbers: number[], from = 0) =>
  numbers.map((each): [number, string] => [each, String(from + each)]);
const below = (count: number) => Array.from({ length: count }, (_, index) => index);

/** The address's slice of a volume and sample, kept within what `copy` has. */
export function partOfRoute(route: Route, copy?: Copy) {
  const within = (name: string, count = 1) =>
    Math.min(Math.max(Math.floor(route.number(name) ?? 0), 0), count - 1);
  return { z: within("z", copy?.depth), sample: within("sample", copy?.samples) };
}

export function LayerMenus({ route, copy }: { route: Route; copy: Copy }) {
  const { z, sample } = partOfRoute(route, copy);
  return (
    <>
      {copy.depth > 1 && (
        <Menu
          label="Slice"
          value={z}
          options={numbered(below(copy.depth), copy.start)}
          onChange={(z) => adjust({ z })}
        />
      )}
      {copy.samples > 1 && (
        <Menu
          label="Sample"
          value={sample}
          options={numbered(below(copy.samples))}
          onChange={(sample) => adjust({ sample })}
        />
      )}
    </>
  );
}

export function SubresourceMenus({ copy }: { copy: Copy }) {
  const all = (useCapture().copiesOfResource.get(copy.resource) ?? []).filter(isImage);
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
          });
        };
        return (
          choices.length > 1 && (
            <Menu label={label} value={copy[part]} options={numbered(choices)} onChange={choose} />
          )
        );
      })}
    </>
  );
}
