// Asks the server which copy holds an image at an event. The page never works that out itself.
import { linkTo, type Settings } from "../route";
import { askJson } from "./api";
import type { Capture, Copy } from "./capture";
import type { Sourced } from "./runtime";

export interface MissingWrite {
  event: number;
  reason: string;
}

/** A copy, or why there is none. */
export interface Origin {
  source: Sourced["source"];
  checkpoint: number | null;
  contents: number | null;
  z: number;
  format: string | null;
  missing: MissingWrite | null;
  reason: string | null;
}

export interface Held extends Origin {
  /** The last event that had written it by then. */
  writer: number | null;
}

/** `slice` is of an array or of a volume. */
export interface ImageSlice {
  resource: number;
  mip: number;
  slice: number;
  plane: number;
}

export const sliceOf = ({ resource, mip, slice, start, plane }: Copy, z: number): ImageSlice => ({
  resource,
  mip,
  slice: slice + start + z,
  plane,
});

/** As an event or one of its indirect commands found things, or as it left them. */
export type Moment = ({ event: number } | { after: number }) & { command?: number };

export const eventOf = (at: Moment) => ("event" in at ? at.event : at.after);

export function askHeld(file: number, image: ImageSlice, at: Moment) {
  return askJson<Held>("held", { file, ...image, ...at });
}

/** Stands for an image at a moment, which the server redoes if no copy holds it. */
export function momentCopy(capture: Capture, image: ImageSlice, at: Moment): Copy | undefined {
  const { resource, mip, slice, plane } = image;
  const texture = capture.resources.get(resource);
  if (!texture) return undefined;
  const side = (texels: number) => Math.max(texels >> mip, 1);
  return {
    ...{ table: "checkpoint", id: 0, event: eventOf(at), pass: null, kind: "moment", deferred: 0 },
    ...{ writer: null, call: null, subresource: 0, start: 0, depth: 1, size: 0, blob: "" },
    ...{ resource, mip, slice, plane, format: texture.format, samples: texture.samples },
    width: side(texture.width),
    height: side(texture.height),
    moment: { resource, mip, slice, plane, ...at, redo: 1 },
  };
}

/** What names a copy in a request. */
export const copyQuery = (copy: Copy): Settings => copy.moment ?? { [copy.table]: copy.id };

export function copyOfOrigin(capture: Capture, resource: number, origin?: Origin | null) {
  return capture.copiesOfResource.get(resource)?.find((copy) => copy.id === origin?.[copy.table]);
}

/** The address of an image at a moment. */
export function momentLink(image: ImageSlice, at: Moment, settings: Settings = {}): string {
  const { resource, mip, slice, plane } = image;
  const part = { mip: mip || null, slice: slice || null, plane: plane || null };
  return linkTo("image", { resource, ...at, ...part, ...settings });
}
