// Asks the server which copy holds an image at an event. The page never works that out itself.
import { linkTo, type Settings } from "../route";
import { askJson } from "./api";
import type { Capture, Copy } from "./capture";

export interface MissingWrite {
  event: number;
  reason: string;
}

/** A copy, or why there is none. */
export interface Origin {
  source: "live" | "unknown";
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

/** As an event found it, or as it left it. */
export function askHeld(
  file: number,
  image: ImageSlice,
  at: { event: number } | { after: number },
) {
  return askJson<Held>("held", { file, ...image, ...at });
}

export function copyOfOrigin(capture: Capture, resource: number, origin?: Origin | null) {
  return capture.copiesOfResource.get(resource)?.find((copy) => copy.id === origin?.[copy.table]);
}

/** The address of an image as `event` found it. */
export function foundLink(image: ImageSlice, event: number, settings: Settings = {}): string {
  const { resource, mip, slice, plane } = image;
  const part = { mip: mip || null, slice: slice || null, plane: plane || null };
  return linkTo("image", { resource, event, ...part, ...settings });
}
