// The GPU's time for a row of the tree, over a bar that shows its share of the frame.
import { useMemo } from "preact/hooks";
import { timeOfEvent, timeOfRange, timeText, type Times } from "../data/times";
import type { Row } from "./rows";

export function RowTime({ times, row }: { times: Times; row: Row }) {
  const time = useMemo(
    () =>
      row.marker
        ? timeOfRange(times, row.marker.first_event, row.marker.last_event)
        : timeOfEvent(times, row.event.id),
    [times, row],
  );
  if (!time) return null;
  const share = Math.min(time.microseconds / (times.frame.median_us || 1), 1);
  return (
    <span class="tree-time" title={time.origin} style={{ backgroundSize: `${100 * share}% 2px` }}>
      {timeText(time.microseconds)}
    </span>
  );
}
