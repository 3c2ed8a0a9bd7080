// Turns events and markers into the rows of the tree.
import type { Capture, Marker } from "../data/capture";
import { givenName, markerPath } from "../data/lookup";

export interface TreeEvent {
  id: number;
  call: string;
  marker: number | null;
  /** 1 if it does work, as opposed to setting state. */
  work: number;
}

export type Row =
  | { depth: number; marker: Marker; open: boolean; event?: undefined }
  | { depth: number; event: TreeEvent; marker?: undefined };

/** One row for each event that is `wanted` and in no closed marker, under rows for its markers. */
export function treeRows(
  capture: Capture,
  events: TreeEvent[],
  wanted: (event: TreeEvent, path: Marker[]) => boolean,
  isOpen: (marker: Marker) => boolean,
): Row[] {
  const rows: Row[] = [];
  let listed: Marker[] = [];
  let path: Marker[] = [];
  let pathOf: number | null = null;
  for (const event of events) {
    if (event.marker !== pathOf) path = markerPath(capture, (pathOf = event.marker));
    if (!wanted(event, path)) continue;
    const visible = path.every((marker, depth) => {
      const open = isOpen(marker);
      if (listed[depth] !== marker) rows.push({ depth, marker, open });
      return open;
    });
    listed = path;
    if (visible) rows.push({ depth: path.length, event });
  }
  return rows;
}

const objectKey = /^p[A-Z]|^BackBuffer$/;

/** A few of an event's arguments, enough to tell it from its neighbours. `names` has, by key, the
 * name that the value would have if it were an object's id. */
export function briefArguments(
  capture: Capture,
  event: { id: number; arguments: string; names: string },
): string {
  const fields = Object.entries(JSON.parse(event.arguments) as Record<string, unknown>);
  const names = JSON.parse(event.names) as Record<string, string | null>;
  return fields
    .filter(
      ([name, value]) =>
        typeof value === "number" && (value !== 0 || !/^(Start|Base)|Offset/.test(name)),
    )
    .map(
      ([name, value]) =>
        (objectKey.test(name) && (givenName(capture, value as number, event.id) || names[name])) ||
        value,
    )
    .join(", ");
}
