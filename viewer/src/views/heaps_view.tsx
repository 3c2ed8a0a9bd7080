// The descriptor heaps, and the slots of one.
import { askJson } from "../data/api";
import { useCapture } from "../data/capture";
import { useLoad } from "../data/load";
import { countText } from "../data/text";
import { Slots } from "../draw/slots";
import { Chooser } from "../parts/chooser";
import { IndexField } from "../parts/controls";
import { Await, Empty } from "../parts/panels";
import { adjust, linkTo, type Route } from "../route";

interface Heap {
  id: number;
  name: string;
  kind: string;
  slots: number;
}

const nameOf = (heap: Heap) => heap.name || `Heap ${heap.id}`;

export function HeapsView({ route }: { route: Route }) {
  const { file } = useCapture();
  const heaps = useLoad(() => askJson<Heap[]>("descriptors", { file }), [file]);
  const event = route.number("event");
  return (
    <Await data={heaps}>
      {(all) => {
        const current = all.find((heap) => heap.id === (route.number("heap") ?? heap.id));
        return (
          <div class="columns">
            <Chooser
              label="Heaps"
              choices={all.map((heap) => ({
                name: nameOf(heap),
                detail: heap.kind,
                keywords: String(heap.id),
                link: linkTo("heaps", { heap: heap.id, event }),
                current: heap === current,
              }))}
            />
            {current ? (
              <div class="pane">
                <header class="heading">
                  <h1>
                    <span class="dim">{current.id}</span> {nameOf(current)}
                  </h1>
                  <span class="dim">
                    {current.kind} · {countText(current.slots, "slot")}
                  </span>
                  <IndexField
                    label="At event"
                    placeholder="last"
                    value={String(event ?? "")}
                    onChange={(event) => adjust({ event })}
                  />
                </header>
                <div class="scroller">
                  <Slots route={route} heap={current.id} event={event} />
                </div>
              </div>
            ) : (
              <Empty>This capture has no such heap.</Empty>
            )}
          </div>
        );
      }}
    </Await>
  );
}
