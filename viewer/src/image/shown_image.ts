// Loads what the image pane shows: an image before or after some work, or the change between them.
import { useMemo } from "preact/hooks";
import { useCapture, type Capture, type Copy } from "../data/capture";
import { askHeld, copyOfOrigin, momentCopy, sliceOf, type Moment } from "../data/held";
import { useLoad } from "../data/load";
import { passById } from "../data/lookup";
import { difference, loadTexels } from "./texels";
import { defaultTone, differenceTone } from "./tone";

export interface Shot {
  copy: Copy;
  z: number;
}

export interface Asked extends Shot {
  sample: number;
  format?: string | null;
  show: string;
  /** Set to show the work of one event or command, redone if need be, in place of the copy's. */
  event?: number;
  command?: number;
}

/** The first event of the work that a copy shows, and the image as that event found it. */
async function loadStart(capture: Capture, { copy, z }: Shot) {
  const image = sliceOf(copy, z);
  const event =
    passById(capture, copy.pass)?.first_event ??
    (copy.deferred ? (await askHeld(capture.file, image, { after: copy.event })).writer : null) ??
    copy.event;
  const held = await askHeld(capture.file, image, { event });
  const found = copyOfOrigin(capture, copy.resource, held);
  if (!found) throw new Error(`the image before event ${event} is unknown: ${held.reason}`);
  return { copy: found, z: held.z };
}

export function useShownImage({ copy, z, sample, format, show, event, command }: Asked) {
  const capture = useCapture();
  const own = useMemo(() => {
    const at = (moment: Moment) => {
      const redone = momentCopy(capture, sliceOf(copy, z), moment);
      return redone && { copy: redone, z: 0 };
    };
    return event === undefined
      ? {}
      : { before: at({ event, command }), after: at({ after: event, command }) };
  }, [capture, copy, z, event, command]);
  return useLoad(
    async (signal) => {
      const load = (shot: Shot, as = format) =>
        loadTexels(capture.file, shot.copy, { z: shot.z, sample, format: as }, signal);
      const later = own.after ?? { copy, z };
      const after = await load(later);
      if (show === "after") return { texels: after, usual: defaultTone(after), from: later.copy };
      const earlier = own.before ?? (await loadStart(capture, { copy, z }));
      const before = await load(earlier, after.format);
      if (show === "before")
        return { texels: before, usual: defaultTone(after), from: earlier.copy };
      const { texels, count } = difference(before, after);
      // The less certain of the two speaks for their difference.
      texels.replay =
        (before.replay && !before.replay.agrees ? before.replay : after.replay) ?? before.replay;
      return { texels, usual: differenceTone(texels, texels.channels), from: earlier.copy, count };
    },
    [capture, copy, z, own, show, sample, format],
  );
}
