// Questions about a loaded capture that several views ask.
import type { Route, Settings } from "../route";
import type { Capture, Copy, Marker, Pass } from "./capture";
import type { ImageSlice } from "./held";
import type { Finding } from "./report";
import { subresourceText } from "./text";

/** A program that never ends its markers nests them without limit. */
export const deepestMarkerPath = 32;

export const isImage = (copy: Copy) => Boolean(copy.format);

/** The name that it had at an event, or else its last. */
export function givenName(capture: Capture, id: number, at?: number | null): string | undefined {
  const names = typeof at === "number" ? capture.namesOfResource.get(id) : undefined;
  if (!names) return capture.resources.get(id)?.name;
  return (names.findLast(({ event }) => event <= (at ?? 0)) ?? names[0])?.name;
}

export function resourceName(capture: Capture, id: number, at?: number | null): string {
  return givenName(capture, id, at) || `Resource ${id}`;
}

/** Outermost first. */
export function markerPath(capture: Capture, id: number | null): Marker[] {
  const path: Marker[] = [];
  let marker = capture.markers.get(id ?? 0);
  for (; marker && path.length < deepestMarkerPath;) {
    path.unshift(marker);
    marker = capture.markers.get(marker.parent ?? 0);
  }
  return path;
}

/** The innermost marker that holds the whole pass. */
export function passName(capture: Capture, pass: Pass): string {
  const path = markerPath(capture, pass.marker);
  const holder = path.findLast((marker) => marker.last_event >= pass.last_event) ?? path.at(-1);
  return holder?.name || `Pass ${pass.id}`;
}

export function passById(capture: Capture, id: number | null): Pass | undefined {
  return capture.passes.find((pass) => pass.id === id);
}

export function passOfEvent(capture: Capture, event: number): Pass | undefined {
  return capture.passes.find((pass) => pass.first_event <= event && event <= pass.last_event);
}

/** What made a copy, in a few words. */
export function copyTitle(capture: Capture, copy: Copy): string {
  if (copy.moment) return `Event ${copy.event}`;
  const pass = passById(capture, copy.pass);
  if (pass) return passName(capture, pass);
  if (copy.call) return `${copy.call.replace(/^(Clear|Copy|Resolve).*/, "$1")} ${copy.writer}`;
  const titles: Record<string, string> = {
    initial: "Initial contents",
    cpu_write: "Written by the CPU",
    present: "Present",
    input: `Before event ${copy.event}`,
    records: `Records for event ${copy.event}`,
    geometry: "What a structure in it was built from",
  };
  return titles[copy.kind] ?? `Event ${copy.event}${copy.deferred ? " (deferred)" : ""}`;
}

/** They replace whatever else in an address chooses an image. */
export const copySettings = (copy: Copy): Settings => ({
  checkpoint: null,
  contents: null,
  resource: null,
  mip: null,
  slice: null,
  plane: null,
  format: null,
  after: null,
  [copy.table]: copy.id,
});

export function copyOfRoute(capture: Capture, route: Route): Copy | undefined {
  const table = route.text("contents") === undefined ? "checkpoint" : "contents";
  const id = route.number(table);
  return capture.copies.find((copy) => copy.table === table && copy.id === id);
}

/** The first image that shows the work of `event`, of the `preferred` resource if there is one. */
export function imageAfter(capture: Capture, event: number, preferred?: number): Copy | undefined {
  const own = capture.copies.filter((copy) => (copy.writer ?? copy.event) === event);
  const written = capture.transfers.get(event)?.resource;
  if (written !== undefined)
    return own.find(
      (copy) => copy.table === "checkpoint" && copy.resource === written && isImage(copy),
    );
  const ofPass = capture.checkpointsOfPass.get(passOfEvent(capture, event)?.id ?? 0) ?? [];
  const isLater = (copy: Copy) => copy.table === "checkpoint" && copy.event >= event;
  const next = capture.copies.find((copy) => isLater(copy) && isImage(copy));
  const ofNext = capture.checkpointsOfEvent.get(next?.event ?? 0) ?? [];
  const choices = [own, ofPass, ofNext]
    .map((copies) => copies.filter((copy) => isLater(copy) && isImage(copy)))
    .find((images) => images.length > 0);
  return choices?.find((copy) => copy.resource === preferred) ?? choices?.[0];
}

export function findingOf(capture: Capture, copy: Copy): Finding | undefined {
  return copy.table === "checkpoint" && !copy.moment ? capture.findings.get(copy.id) : undefined;
}

/** As "mip 2, stencil". Empty for the first subresource. */
export const partText = (capture: Capture, part: ImageSlice) =>
  subresourceText(part, capture.resources.get(part.resource)?.format);
