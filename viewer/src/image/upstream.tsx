// The passes of several draws whose work reaches an image through steps that keep its size.
import { select } from "../data/api";
import { useCapture, type Capture, type Copy } from "../data/capture";
import { askHeld, copyOfOrigin, type ImageSlice } from "../data/held";
import { useLoad } from "../data/load";
import { copyTitle, passById, resourceName } from "../data/lookup";
import { countText } from "../data/text";
import { copyLink } from "../parts/links";
import { Section } from "../parts/panels";
import type { Point } from "./texels";
import { Thumbnail } from "./thumbnail";

export type Read = ImageSlice & { event: number };

const mostFollowed = 24;

/** The first and last event of the work that left a copy. */
export function workOf(capture: Capture, copy: Copy): [number, number] {
  const pass = passById(capture, copy.pass);
  const own = copy.writer ?? copy.event;
  return [pass?.first_event ?? own, pass?.last_event ?? own];
}

/** The images that the work read. A Present reads what it shows. */
export function loadReads(file: number, [from, to]: [number, number]): Promise<Read[]> {
  return select<Read>(
    file,
    `SELECT resource, min(event) AS event, first_mip AS mip, first_slice AS slice,
            coalesce(first_plane, 0) AS plane
     FROM uses WHERE event BETWEEN ${from} AND ${to} AND NOT writes AND mips
     GROUP BY resource, first_mip, first_slice, first_plane
     UNION ALL SELECT resource, event, mip, slice, plane FROM checkpoints
     WHERE event = ${from} AND kind = 'present'`,
  );
}

async function loadUpstream(capture: Capture, image: Copy, signal: AbortSignal): Promise<Copy[]> {
  const hasSize = ({ resource, mip }: Read) => {
    const texture = capture.resources.get(resource);
    const isWritten = capture.copiesOfResource
      .get(resource)
      ?.some((copy) => copy.table === "checkpoint");
    return (
      isWritten &&
      texture &&
      texture.width >> mip === image.width &&
      texture.height >> mip === image.height
    );
  };
  // A set gives what is added to it on the way, too.
  const reached = new Set([image]);
  for (const copy of reached) {
    if (signal.aborted || reached.size > mostFollowed) break;
    const work = workOf(capture, copy);
    for (const { event, ...part } of (await loadReads(capture.file, work)).filter(hasSize)) {
      const { writer } = await askHeld(capture.file, part, { event });
      // A later copy may hold the same bytes, and says nothing of who wrote them.
      const held =
        writer === null ? undefined : await askHeld(capture.file, part, { after: writer });
      const source = copyOfOrigin(capture, part.resource, held);
      if (source?.table === "checkpoint") reached.add(source);
    }
  }
  return [...reached].filter(
    (copy) => copy !== image && (passById(capture, copy.pass)?.draws ?? 0) > 1,
  );
}

export function Upstream({ copy, point }: { copy: Copy; point?: Point }) {
  const capture = useCapture();
  const sources = useLoad((signal) => loadUpstream(capture, copy, signal), [capture, copy]).value;
  if (!sources?.length) return null;
  return (
    <Section title="Drawn earlier" note="passes that lead to this image">
      <div class="inputs">
        {sources.map((source) => (
          <a
            href={copyLink(source, { ...point })}
            title={`${copyTitle(capture, source)}: ${resourceName(capture, source.resource, source.event)}`}
          >
            <Thumbnail copy={source} />
            {countText(passById(capture, source.pass)?.draws ?? 0, "draw")}:{" "}
            {copyTitle(capture, source)}
          </a>
        ))}
      </div>
    </Section>
  );
}
