// Links to what a draw found in a binding, and to what it left there.
import { useCapture, type Capture, type Copy } from "../data/capture";
import { copyOfOrigin, momentLink, type Origin } from "../data/held";
import { useRedo } from "../data/runtime";
import { Thumbnail } from "../image/thumbnail";
import { copyLink } from "../parts/links";
import { linkTo } from "../route";
import { drawQuery, type Binding, type Draw } from "./draw";

interface Props {
  draw: Draw;
  binding: Binding;
  resource: number;
}

/** The first slice of a texture, or the first byte of a buffer, within a copy. */
function placeIn(copy: Copy, binding: Binding): number | undefined {
  const [place, count] = copy.format
    ? [(binding.first_slice ?? 0) - copy.slice - copy.start, copy.depth]
    : [(binding.start ?? 0) - copy.start, copy.size];
  const samePart =
    copy.mip === (binding.first_mip ?? 0) && copy.plane === (binding.first_plane ?? 0);
  return samePart && place >= 0 && place < count ? place : undefined;
}

/** A checkpoint with the work of this draw and of later ones, and what to call it. */
function laterCopy(capture: Capture, { draw, binding, resource }: Props) {
  const copy = capture.copiesOfResource
    .get(resource)
    ?.find(
      (each) =>
        each.event > draw.event &&
        (each.pass === null ? each.deferred && each.kind === "output" : each.pass === draw.pass) &&
        placeIn(each, binding) !== undefined,
    );
  return copy && { copy, name: copy.pass ? "End of the pass" : `At event ${copy.event}` };
}

function Lack({ moment, origin }: { moment: string; origin: Origin | null }) {
  const redo = useRedo();
  // A write that no checkpoint holds is redone when the link is followed.
  if (origin?.source !== "unknown" || (redo && origin.missing)) return null;
  const inPart = (origin.checkpoint ?? origin.contents) ? " in part" : "";
  return (
    <div class="lack">
      {moment}unknown{inPart}: {origin.reason}
    </div>
  );
}

function ImageLinks(props: Props) {
  const capture = useCapture();
  const { draw, binding, resource } = props;
  const { before, after } = binding;
  const image = {
    resource,
    mip: binding.first_mip ?? 0,
    slice: binding.first_slice ?? 0,
    plane: binding.first_plane ?? 0,
  };
  const redo = useRedo();
  const { command } = drawQuery(draw);
  const found = momentLink(image, drawQuery(draw), { format: before?.format });
  if (!after) {
    const copy = copyOfOrigin(capture, resource, before);
    return (
      <a href={found} aria-label="Show the image">
        {copy ? <Thumbnail copy={copy} z={before?.z} format={before?.format} /> : "Image"}
      </a>
    );
  }
  const own = copyOfOrigin(capture, resource, after);
  const left = own ? { copy: own, name: "After" } : laterCopy(capture, props);
  const part = { z: (left && placeIn(left.copy, binding)) || undefined, format: after.format };
  return (
    <span class="moments">
      <a href={found}>Before</a>
      {redo && !own ? (
        <a
          href={
            left
              ? copyLink(left.copy, { ...part, ...drawQuery(draw) })
              : momentLink(image, { after: draw.event, command }, { format: after.format })
          }
        >
          After
        </a>
      ) : (
        left && (
          <a href={copyLink(left.copy, { ...part, ...drawQuery(draw) })}>
            {" "}
            <Thumbnail copy={left.copy} {...part} /> {left.name}{" "}
          </a>
        )
      )}
    </span>
  );
}

function BufferLinks(props: Props) {
  const capture = useCapture();
  const { draw, binding, resource } = props;
  const layout = { R16_UINT: "uint16_t index", R32_UINT: "uint index" }[
    binding.kind === "index_buffer" ? String(binding.format) : ""
  ];
  const rows = { offset: binding.start, layout };
  const redo = useRedo();
  const found = linkTo("buffer", { resource, ...drawQuery(draw), ...rows });
  if (!binding.after) return <a href={found}>Rows</a>;
  const own = copyOfOrigin(capture, resource, binding.after);
  const later = !redo && binding.after.source === "unknown" && laterCopy(capture, props);
  const left = own
    ? copyLink(own, rows)
    : linkTo("buffer", { resource, after: draw.event, command: draw.command, ...rows });
  return (
    <span class="moments">
      <a href={found}>Before</a>
      {later ? <a href={copyLink(later.copy, rows)}>{later.name}</a> : <a href={left}>After</a>}
    </span>
  );
}

export function BindingContents({ draw, binding }: { draw: Draw; binding: Binding }) {
  const { resources } = useCapture();
  const { resource, before, after } = binding;
  if (resource === null || !before) return null;
  const Links = resources.get(resource)?.dimension === "buffer" ? BufferLinks : ImageLinks;
  const same = after && before.missing && before.reason === after.reason;
  return (
    <>
      <Links draw={draw} binding={binding} resource={resource} />
      <Lack moment={after && !same ? "Before is " : ""} origin={before} />
      {!same && <Lack moment="After is " origin={after} />}
    </>
  );
}
