// The work that left an image behind: its draws, and the images that they read.
import { select } from "../data/api";
import { useCapture, type Copy } from "../data/capture";
import { askHeld, copyOfOrigin, momentCopy, momentLink } from "../data/held";
import { useLoad } from "../data/load";
import { copySettings, copyTitle, partText, passById, resourceName } from "../data/lookup";
import { countText } from "../data/text";
import { bindingPlace, registerText, withSet, type Binding } from "../draw/draw";
import { EventLink } from "../parts/links";
import { Await, Section, Some, Table } from "../parts/panels";
import { linkTo, linkWith } from "../route";
import type { Point } from "./texels";
import { Thumbnail } from "./thumbnail";
import { loadReads, workOf, type Read } from "./upstream";

interface DrawRow {
  event: number;
  call: string;
  marker: number | null;
}

const readsAtOnce = 24;

/** `point` is in `output`, and leads to the same place in an image of any size. */
function Input({ read, output, point }: { read: Read; output: Copy; point?: Point }) {
  const capture = useCapture();
  const { event, ...image } = read;
  const held = useLoad(() => {
    const { event, ...image } = read;
    return askHeld(capture.file, image, { event });
  }, [capture, read]).value;
  const input = copyOfOrigin(capture, image.resource, held);
  const size = input ?? momentCopy(capture, image, { event });
  const place = point &&
    size && {
      x: Math.floor(((point.x + 0.5) * size.width) / output.width),
      y: Math.floor(((point.y + 0.5) * size.height) / output.height),
    };
  return (
    <a href={momentLink(image, { event }, { ...place })} title={held?.reason ?? undefined}>
      {input ? (
        <Thumbnail copy={input} z={held?.z} format={held?.format} />
      ) : (
        <span class="thumbnail blank">{held && "unknown"}</span>
      )}
      {`${resourceName(capture, image.resource, event)} ${partText(capture, image)}`.trim()}
    </a>
  );
}

export function PassPanel({
  copy,
  point,
  selected,
}: {
  copy: Copy;
  point?: Point;
  selected?: number;
}) {
  const capture = useCapture();
  const pass = passById(capture, copy.pass);
  const [from, to] = workOf(capture, copy);
  const work = useLoad(async () => {
    const [draws, reads, arrays] = await Promise.all([
      select<DrawRow>(
        capture.file,
        pass
          ? `SELECT event, call, marker FROM draws WHERE pass = ${pass.id} ORDER BY event`
          : `SELECT id AS event, call, marker FROM events WHERE id = ${from}`,
      ),
      loadReads(capture.file, [from, to]),
      select<Binding & { event: number }>(
        capture.file,
        `SELECT min(event) AS event, name, kind, stage, slot, space, slots FROM bindings
         WHERE event BETWEEN ${from} AND ${to} AND descriptor_heap IS NOT NULL
           AND kind = 'read_only'
         GROUP BY name, stage, slot, space`,
      ),
    ]);
    return { draws, reads, arrays: arrays.map((each) => withSet(capture, each)) };
  }, [capture, pass, from, to]);
  return (
    <Await data={work}>
      {({ draws, reads, arrays }) => (
        <>
          {reads.length + arrays.length > 0 && (
            <Section
              title="Reads"
              note={reads.length > readsAtOnce && countText(reads.length, "image")}
            >
              <div class="inputs">
                <Some items={reads} count={readsAtOnce}>
                  {(read) => <Input read={read} output={copy} point={point} />}
                </Some>
              </div>
              {arrays.map((array) => (
                <p>
                  <span class="dim">Any slot of </span>
                  <a href={linkTo("event", { event: array.event, array: bindingPlace(array) })}>
                    {array.name || registerText(array)}
                  </a>
                </p>
              ))}
            </Section>
          )}
          <Section
            title={pass ? "Draws" : "Event"}
            note={pass && `${countText(pass.draws, "draw")} in ${copyTitle(capture, copy)}`}
          >
            <div class="headless">
              <Table
                rows={draws}
                isSelected={(draw) => draw.event === selected}
                columns={[
                  {
                    title: "Event",
                    style: "number",
                    cell: (draw) =>
                      pass ? (
                        <a
                          href={linkWith({
                            ...copySettings(copy),
                            event: draw.event,
                            command: null,
                          })}
                          title="Show the image after this draw"
                        >
                          {draw.event}
                        </a>
                      ) : (
                        draw.event
                      ),
                  },
                  {
                    title: "Marker",
                    cell: (draw) => (
                      <EventLink id={draw.event}>
                        {capture.markers.get(draw.marker ?? 0)?.name || draw.call}
                      </EventLink>
                    ),
                  },
                  { title: "Call", style: "dim", cell: (draw) => draw.marker && draw.call },
                ]}
              />
            </div>
          </Section>
        </>
      )}
    </Await>
  );
}
