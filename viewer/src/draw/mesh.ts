// The vertices that a draw feeds to its vertex shader.
import { ask } from "../data/api";
import type { MissingWrite } from "../data/held";
import type { Binding, Draw } from "./draw";
import { vertexFormat } from "./vertex_format";

export const mostVertices = 1_000_000;
const mostBytes = 256 << 20;

export interface Attribute {
  name: string;
  integer: boolean;
  perInstance: boolean;
  /** Undefined outside the buffer or in an unknown format. Null if it was not captured. */
  read: (vertex: number, instance: number) => number[] | null | undefined;
}

export interface Mesh {
  /** For each of the draw's vertices, its place in the vertex buffers. Null cuts a strip. */
  vertices: (number | null)[];
  attributes: Attribute[];
  topology: string;
  /** Why some of the vertices' bytes are unknown. */
  lacks: string[];
  /** The cut value is that of indices of the other width. */
  oddCut: boolean;
}

interface Bytes {
  view: DataView;
  /** Where some are unknown: why, and 1 for each that is known. */
  lack?: { reason: string; known: Uint8Array };
}

async function loadBytes(
  settings: { file: number; event: number },
  binding: Binding | undefined,
  skip: number,
  wanted: number,
): Promise<Bytes> {
  const none = new DataView(new ArrayBuffer(0));
  if (binding?.status === "not_captured")
    return { view: none, lack: { reason: "its buffer was not captured", known: new Uint8Array() } };
  const size = Math.min(wanted, (binding?.size ?? 0) - skip, mostBytes);
  if (!binding?.resource || size <= 0) return { view: none };
  const range = {
    ...settings,
    resource: binding.resource,
    start: (binding.start ?? 0) + skip,
    size,
  };
  const response = await ask("bytes", range);
  const view = new DataView(await response.arrayBuffer());
  if (response.headers.get("Frameproof-Unknown-Bytes") === "0") return { view };
  const write = JSON.parse(response.headers.get("Frameproof-Missing") ?? "") as MissingWrite | null;
  const known = new Uint8Array(await (await ask("bytes", { ...range, known: 1 })).arrayBuffer());
  return { view, lack: { reason: write?.reason ?? "the capture holds no copy of it", known } };
}

/** The index that cuts a strip, if any does. */
function cutValue({ topology, state, pipeline_state: pipeline }: Draw): number | undefined {
  const dynamic = String(pipeline?.Flags).includes("DYNAMIC_INDEX_BUFFER_STRIP_CUT");
  const name = String((dynamic && state?.strip_cut) || pipeline?.IBStripCutValue);
  const digits = /0xF+$/.exec(name)?.[0];
  return digits && /STRIP|FAN/.test(topology ?? "") ? Number(digits) : undefined;
}

export async function loadMesh(file: number, draw: Draw): Promise<Mesh> {
  const at = { file, event: draw.event };
  const topology = draw.topology ?? "";
  const count = Math.min(draw.vertices ?? 0, mostVertices);
  const base = draw.first_vertex ?? 0;
  let vertices: Mesh["vertices"] = Array.from({ length: count }, (_, place) => base + place);
  let oddCut = false;
  if (draw.indexed_draw) {
    const binding = draw.bindings.find((each) => each.kind === "index_buffer");
    const width = binding?.format === "R16_UINT" ? 2 : 4;
    const { view, lack } = await loadBytes(
      at,
      binding,
      (draw.first_index ?? 0) * width,
      count * width,
    );
    if (lack) throw new Error(`its indices are unknown: ${lack.reason}`);
    const cut = cutValue(draw);
    oddCut = cut !== undefined && cut !== 2 ** (8 * width) - 1;
    vertices = vertices.map((_, place) => {
      const from = place * width;
      // Direct3D reads 0 past the end of the view.
      const index =
        from + width > view.byteLength
          ? 0
          : width === 2
            ? view.getUint16(from, true)
            : view.getUint32(from, true);
      // The sum wraps as an unsigned word does.
      return index === cut ? null : (base + index) >>> 0;
    });
  }

  const least = vertices.reduce<number>((low, each) => Math.min(low, each ?? low), Infinity);
  const most = vertices.reduce<number>((high, each) => Math.max(high, each ?? 0), 0);
  const views = new Map<number, Bytes>();
  const attributes: Attribute[] = [];
  const layout = draw.input_layout ?? [];
  for (const element of layout) {
    const binding = draw.bindings.find(
      (each) => each.kind === "vertex_buffer" && each.slot === element.slot,
    );
    const stride = binding?.stride ?? 0;
    const first = element.per_instance ? (draw.first_instance ?? 0) : Math.min(least, most);
    const last = element.per_instance ? first + Math.max((draw.instances ?? 1) - 1, 0) : most;
    const ends = layout.map((each) =>
      each.slot === element.slot ? each.offset + (vertexFormat(each.format)?.bytes ?? 0) : 0,
    );
    const bytes =
      views.get(element.slot) ??
      (await loadBytes(at, binding, first * stride, (last - first) * stride + Math.max(...ends)));
    views.set(element.slot, bytes);
    const { view, lack } = bytes;
    const format = vertexFormat(element.format);
    attributes.push({
      name: `${element.semantic}${element.index || ""}`,
      integer: format?.integer ?? false,
      perInstance: element.per_instance,
      read: (vertex, instance) => {
        const step = element.step_rate ? Math.floor(instance / element.step_rate) : 0;
        const offset = (element.per_instance ? step : vertex - first) * stride + element.offset;
        if (binding?.status === "not_captured") return null;
        if (!format || offset < 0 || offset + format.bytes > view.byteLength) return undefined;
        const isKnown = !lack?.known.subarray(offset, offset + format.bytes).includes(0);
        return isKnown ? format.read(view, offset) : null;
      },
    });
  }
  const lacks = new Set([...views.values()].flatMap(({ lack }) => lack?.reason ?? []));
  return { vertices, attributes, topology, lacks: [...lacks], oddCut };
}

/** Pairs of places in `mesh.vertices`. Points and patches join each place to itself. */
export function edgesOf({ vertices, topology }: Mesh): number[] {
  const edges: number[] = [];
  const shape = topology.replace("_ADJ", "");
  const adjacent = shape !== topology;
  // A triangle's own vertices alternate with those of its neighbours.
  const step = adjacent && shape.startsWith("TRIANGLE") ? 2 : 1;
  let start = 0;
  vertices.forEach((vertex, at) => {
    if (vertex === null) return void (start = at + 1);
    const place = (at - start) / step;
    if (!Number.isInteger(place)) return;
    if (shape === "TRIANGLELIST" || shape.startsWith("3_CONTROL")) {
      if (place % 3 === 2) edges.push(at, at - step, at, at - 2 * step, at - step, at - 2 * step);
    } else if (shape === "TRIANGLESTRIP" || shape === "TRIANGLEFAN") {
      if (place >= 1) edges.push(at, at - step);
      if (place >= 2) edges.push(at, shape === "TRIANGLEFAN" ? start : at - 2 * step);
    } else if (shape === "LINELIST") {
      if (adjacent ? place % 4 === 2 : place % 2 === 1) edges.push(at, at - 1);
    } else if (shape === "LINESTRIP") {
      if (adjacent ? place >= 2 && typeof vertices[at + 1] === "number" : place >= 1)
        edges.push(at, at - 1);
    } else edges.push(at, at);
  });
  return edges;
}
