// Questions about a loaded capture that several views ask.
import type { Route, Settings } from "../route";
import type { Capture, Copy, Marker, Pass } from "./capture";
import type { Finding } from "./report";

/** A program that never ends its markers nests them without limit. */
export const deepestMarkerPath = 32;

export const isImage = (copy: Copy) => Boolean(copy.format);

export function resourceName(capture: Capture, id: number): string {
  return capture.resources.get(id)?.name || `Resource ${id}`;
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
  const pass = passById(capture, copy.pass);
  if (pass) return passName(capture, pass);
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

export const copySettings = (copy: Copy): Settings => ({
  checkpoint: null,
  contents: null,
  [copy.table]: copy.id,
});

export function copyOfRoute(capture: Capture, route: Route): Copy | undefined {
  const table = route.text("contents") === undefined ? "checkpoint" : "contents";
  const id = route.number(table);
  return capture.copies.find((copy) => copy.table === table && copy.id === id);
}

export function previousCopy(capture: Capture, copy: Copy): Copy | undefined {
  const copies = capture.copiesOfResource.get(copy.resource) ?? [];
  return copies
    .slice(0, copies.indexOf(copy))
    .findLast((other) => other.subresource === copy.subresource && other.start === copy.start);
}

/** The last image of a resource from before `event` ran, of its first subresource if none given. */
export function imageBefore(capture: Capture, resource: number, event: number, subresource = 0) {
  const earlier = (capture.copiesOfResource.get(resource) ?? []).filter(
    (copy) => isImage(copy) && copy.event < event + Number(copy.table === "contents"),
  );
  return earlier.findLast((copy) => copy.subresource === subresource) ?? earlier.at(-1);
}

/** The first image that shows the work of `event`, of the `preferred` resource if there is one. */
export function imageAfter(capture: Capture, event: number, preferred?: number): Copy | undefined {
  const own = capture.checkpointsOfEvent.get(event) ?? [];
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
  return copy.table === "checkpoint" ? capture.findings.get(copy.id) : undefined;
}
