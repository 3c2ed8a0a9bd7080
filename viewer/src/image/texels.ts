// An image's exact values, as the server decodes them.
import { ask } from "../data/api";
import type { Copy } from "../data/capture";
import { copyQuery } from "../data/held";
import type { Provenance } from "../data/runtime";
import { floatText } from "../data/text";

export interface Texels {
  width: number;
  height: number;
  type: "float32" | "uint32" | "int32";
  /** Those that the format has, as "RG". */
  channels: string;
  srgb: boolean;
  depth: boolean;
  format: string;
  /** Null for bytes of the live run. */
  replay: Provenance | null;
  /** Red, green, blue and alpha of each texel, row by row. */
  values: Float32Array | Uint32Array | Int32Array;
}

const arrays = { float32: Float32Array, uint32: Uint32Array, int32: Int32Array };
const cacheBytes = 512 << 20;
const cache = new Map<string, { texels: Promise<Texels>; bytes: number }>();

interface Part {
  z?: number;
  sample?: number;
  /** A view's, in place of the copy's own. */
  format?: string | null;
  /** The longest side, for a thumbnail. */
  fit?: number;
}

async function fetchTexels(
  file: number,
  copy: Copy,
  part: Part,
  signal?: AbortSignal,
): Promise<Texels> {
  const response = await ask("image", { file, ...copyQuery(copy), ...part }, { signal });
  const shape = JSON.parse(response.headers.get("Frameproof-Image") ?? "") as Texels;
  const values = new arrays[shape.type](await response.arrayBuffer());
  return { ...shape, values };
}

export function loadTexels(
  file: number,
  copy: Copy,
  part: Part = {},
  signal?: AbortSignal,
): Promise<Texels> {
  // Redoing waits its turn, so one that is no longer wanted must be given up.
  if (copy.moment) return fetchTexels(file, copy, part, signal);
  const key = [
    file,
    copy.table,
    copy.id,
    part.z ?? 0,
    part.sample ?? 0,
    part.fit,
    part.format,
  ].join();
  const entry = cache.get(key) ?? {
    texels: fetchTexels(file, copy, part),
    bytes: 16 * (part.fit ? part.fit ** 2 : copy.width * copy.height),
  };
  entry.texels.catch(() => cache.delete(key));
  cache.delete(key); // A map keeps its order, so the least recently used comes first.
  cache.set(key, entry);
  let total = [...cache.values()].reduce((sum, { bytes }) => sum + bytes, 0);
  for (const [oldKey, { bytes }] of cache) {
    if (total <= cacheBytes || oldKey === key) break;
    cache.delete(oldKey);
    total -= bytes;
  }
  return entry.texels;
}

export const channelIndex = (channel: string) => "RGBA".indexOf(channel);

export interface Point {
  x: number;
  y: number;
}

export function isInside({ x, y }: Point, size: { width: number; height: number }): boolean {
  return x >= 0 && y >= 0 && x < size.width && y < size.height;
}

/** Each channel that the format has, with its exact value. */
export function texelText(texels: Texels, point: Point): [string, string][] {
  if (!isInside(point, texels)) return [];
  const start = 4 * (point.y * texels.width + point.x);
  return [...texels.channels].map((channel) => {
    const value = texels.values[start + channelIndex(channel)] ?? NaN;
    return [channel, texels.type === "float32" ? floatText(value) : String(value)];
  });
}

export interface Extremes {
  /** Of the finite values. */
  least: number;
  most: number;
  nans: number;
  infinities: number;
}

export function extremes({ values }: Texels, channels: string): Extremes {
  let [least, most, nans, infinities] = [Infinity, -Infinity, 0, 0];
  for (const channel of channels) {
    for (let at = channelIndex(channel); at < values.length; at += 4) {
      const value = values[at] as number;
      if (Number.isNaN(value)) ++nans;
      else if (!Number.isFinite(value)) ++infinities;
      else {
        if (value < least) least = value;
        if (value > most) most = value;
      }
    }
  }
  return least <= most
    ? { least, most, nans, infinities }
    : { least: 0, most: 0, nans, infinities };
}

export interface Difference {
  texels: Texels;
  /** How many texels differ. */
  count: number;
  first?: Point;
}

/** The size of each change. NaN equals NaN, and is otherwise an infinite change. */
export function difference(a: Texels, b: Texels): Difference {
  if (a.width !== b.width || a.height !== b.height) {
    throw new Error(`the sizes differ: ${a.width}×${a.height} and ${b.width}×${b.height}`);
  }
  const values = new Float32Array(a.values.length);
  let [count, first] = [0, -1];
  for (let start = 0; start < values.length; start += 4) {
    let differs = false;
    for (let at = start; at < start + 4; ++at) {
      if (Object.is(a.values[at], b.values[at])) continue;
      const change = Math.abs((a.values[at] as number) - (b.values[at] as number));
      values[at] = Number.isNaN(change) ? Infinity : change;
      differs = true;
    }
    if (differs && count++ === 0) first = start / 4;
  }
  return {
    texels: { ...a, type: "float32", srgb: false, depth: false, format: "FLOAT", values },
    count,
    first: count ? { x: first % a.width, y: Math.floor(first / a.width) } : undefined,
  };
}
