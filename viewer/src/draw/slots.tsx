// The slots of a descriptor heap, or of an array that lies in one.
import { askJson } from "../data/api";
import { useCapture } from "../data/capture";
import { askHeld, copyOfOrigin, momentLink } from "../data/held";
import { useLoad } from "../data/load";
import { countText } from "../data/text";
import { Thumbnail } from "../image/thumbnail";
import { IndexField } from "../parts/controls";
import { EventLink, ResourceLink } from "../parts/links";
import { Await, Empty, Table } from "../parts/panels";
import { adjust, linkTo, type Route } from "../route";
import { fieldsText, KindName, viewText, type Viewed } from "./bindings";
import { statusText } from "./draw";

/** `event` is the first that found the slot so, and `index` its place in the array. */
type Slot = Viewed & { slot: number; event: number; index?: number };

const pageSlots = 100;

function Contents({ slot, resource, event }: { slot: Slot; resource: number; event: number }) {
  const capture = useCapture();
  const isBuffer = capture.resources.get(resource)?.dimension === "buffer";
  const [mip, slice] = [slot.first_mip ?? 0, slot.first_slice ?? 0];
  const held = useLoad(
    () =>
      isBuffer ? undefined : askHeld(capture.file, { resource, mip, slice, plane: 0 }, { event }),
    [capture, isBuffer, resource, mip, slice, event],
  ).value;
  if (isBuffer) return <a href={linkTo("buffer", { resource, event, offset: slot.start })}>Rows</a>;
  const copy = copyOfOrigin(capture, resource, held);
  const format = copy?.format?.endsWith("_TYPELESS") ? slot.format : undefined;
  return (
    <a
      href={momentLink({ resource, mip, slice, plane: 0 }, { event }, { format })}
      aria-label="Show the image"
    >
      {copy ? <Thumbnail copy={copy} z={held?.z} format={format} /> : "Image"}
    </a>
  );
}

/** With no `event`, each slot is as it was last used. */
export function Slots({
  route,
  heap,
  array,
  event,
}: {
  route: Route;
  heap?: number;
  array?: string;
  event?: number;
}) {
  const { file } = useCapture();
  const first = route.number("first") ?? 0;
  const page = useLoad(
    () =>
      askJson<{ heap: number; total: number; slots: Slot[] }>("descriptors", {
        file,
        heap,
        array,
        event,
        first,
        count: pageSlots + 1,
      }),
    [file, heap, array, event, first],
  );
  const placeOf = (slot: Slot) => slot.index ?? slot.slot;
  const next = page.value?.slots[pageSlots];
  const noun = array ? "Index" : "Slot";
  return (
    <>
      <div class="toolbar">
        <IndexField
          label={`From ${noun.toLowerCase()}`}
          placeholder="0"
          value={route.text("first") ?? ""}
          onChange={(first) => adjust({ first })}
        />
        <button disabled={!next} onClick={() => next && adjust({ first: placeOf(next) })}>
          Next {pageSlots}
        </button>
        <span class="dim">
          {page.value && `The capture holds ${countText(page.value.total, "slot")} of it.`}
        </span>
        {array && page.value && (
          <a href={linkTo("heaps", { heap: page.value.heap, event })}>Its heap</a>
        )}
      </div>
      <Await data={page}>
        {({ slots }) =>
          slots.length === 0 ? (
            <Empty>The capture holds no slot from there on.</Empty>
          ) : (
            <Table
              rows={slots.slice(0, pageSlots)}
              isSelected={(slot) => placeOf(slot) === route.number("first")}
              columns={[
                { title: noun, style: "number", cell: placeOf },
                array
                  ? { title: "In the heap", style: "number dim", cell: (row) => row.slot }
                  : {
                      title: "Since",
                      style: "number",
                      cell: (row) => <EventLink id={row.event} />,
                    },
                { title: "Kind", cell: (row) => <KindName kind={row.kind} /> },
                {
                  title: "Resource",
                  cell: (row) =>
                    row.resource !== null ? (
                      <ResourceLink id={row.resource} at={event ?? row.event} />
                    ) : (
                      row.status !== "bound" && <span class="dim">{statusText(row)}</span>
                    ),
                },
                {
                  title: "Contents",
                  cell: (row) =>
                    row.resource !== null && (
                      <Contents slot={row} resource={row.resource} event={event ?? row.event} />
                    ),
                },
                {
                  title: "View",
                  style: "dim wrap",
                  cell: (row) => [viewText(row), <small class="fields">{fieldsText(row)}</small>],
                },
              ]}
            />
          )
        }
      </Await>
    </>
  );
}
