// The work that left an image behind: its draws, and the images that they read.
import { select } from "../data/api";
import { useCapture, type Copy } from "../data/capture";
import { askHeld, copyOfOrigin, foundLink, type ImageSlice } from "../data/held";
import { useLoad } from "../data/load";
import { copyTitle, passById, resourceName } from "../data/lookup";
import { countText, subresourceText } from "../data/text";
import { EventLink } from "../parts/links";
import { Await, Section, Table } from "../parts/panels";
import type { Point } from "./texels";
import { Thumbnail } from "./thumbnail";

interface DrawRow {
  event: number;
  call: string;
  marker: number | null;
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
  const own = copy.writer ?? copy.event;
  const [from, to] = [pass?.first_event ?? own, pass?.last_event ?? own];
  const work = useLoad(async () => {
    const [draws, reads] = await Promise.all([
      select<DrawRow>(
        capture.file,
        pass
          ? `SELECT event, call, marker FROM draws WHERE pass = ${pass.id} ORDER BY event`
          : `SELECT id AS event, call, marker FROM events WHERE id = ${from}`,
      ),
      select<ImageSlice & { event: number }>(
        capture.file,
        `SELECT resource, min(event) AS event, first_mip AS mip, first_slice AS slice,
           coalesce(first_plane, 0) AS plane
         FROM uses WHERE event BETWEEN ${from} AND ${to} AND NOT writes AND mips
         GROUP BY resource, first_mip, first_slice, first_plane LIMIT 24`,
      ),
    ]);
    const inputs = await Promise.all(
      reads.map(async ({ event, ...image }) => {
        const held = await askHeld(capture.file, image, { event });
        return { event, image, held, input: copyOfOrigin(capture, image.resource, held) };
      }),
    );
    return { draws, inputs };
  }, [capture, pass, from, to]);

  // The same place in an image of another size.
  const placeIn = (input: Copy) =>
    point && {
      x: Math.floor(((point.x + 0.5) * input.width) / copy.width),
      y: Math.floor(((point.y + 0.5) * input.height) / copy.height),
    };
  return (
    <Await data={work}>
      {({ draws, inputs }) => (
        <>
          {inputs.length > 0 && (
            <Section title="Reads">
              <div class="inputs">
                {inputs.map(({ event, image, held, input }) => (
                  <a
                    href={foundLink(image, event, input && placeIn(input))}
                    title={held.reason ?? undefined}
                  >
                    {input ? (
                      <Thumbnail copy={input} z={held.z} format={held.format} />
                    ) : (
                      <span class="thumbnail blank">unknown</span>
                    )}
                    {`${resourceName(capture, image.resource, event)} ${subresourceText(image)}`.trim()}
                  </a>
                ))}
              </div>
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
                  { title: "Event", style: "number dim", cell: (draw) => draw.event },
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
