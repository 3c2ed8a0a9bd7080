// The vertices that a draw feeds to its vertex shader.
import { ask } from "../data/api";
import type { Binding, Draw } from "./draw";
import { vertexFormat } from "./vertex_format";

export const mostVertices = 1_000_000;
const mostBytes = 256 << 20;

export interface Attribute {
  name: string;
  integer: boolean;
  perInstance: boolean;
  /** Undefined if it lies outside the buffer, or its format is unknown. */
  read: (vertex: number, instance: number) => number[] | undefined;
}

export interface Mesh {
  /** For each of the draw's vertices, its place in the vertex buffers. -1 cuts a strip. */
  vertices: number[];
  attributes: Attribute[];
  topology: string;
  /** How many of the bytes it was made from are not in the capture, and read as 0. */
  unknownBytes: number;
}

export async function loadMesh(file: number, draw: Draw): Promise<Mesh> {
  let unknownBytes = 0;
  const bytesOf = async (binding: Binding | undefined, skip: number, wanted: number) => {
    const size = Math.min(wanted, (binding?.size ?? 0) - skip, mostBytes);
    if (!binding?.resource || size <= 0) return new DataView(new ArrayBuffer(0));
    const start = (binding.start ?? 0) + skip;
    const response = await ask("bytes", {
      file,
      resource: binding.resource,
      event: draw.event,
      start,
      size,
    });
    const unknown = Number(response.headers.get("Frameproof-Unknown-Bytes"));
    unknownBytes += unknown;
    return new DataView(await response.arrayBuffer());
  };

  const topology = draw.topology ?? "";
  const count = Math.min(draw.vertices ?? 0, mostVertices);
  const base = draw.first_vertex ?? 0;
  let vertices = Array.from({ length: count }, (_, place) => base + place);
  if (draw.indexed_draw) {
    const binding = draw.bindings.find((each) => each.kind === "index_buffer");
    const width = binding?.format === "R16_UINT" ? 2 : 4;
    const view = await bytesOf(binding, (draw.first_index ?? 0) * width, count * width);
    const cut = topology.includes("STRIP") ? 2 ** (8 * width) - 1 : NaN;
    vertices = vertices.map((_, place) => {
      const at = place * width;
      // Direct3D reads 0 past the end of the view.
      const index =
        at + width > view.byteLength
          ? 0
          : width === 2
            ? view.getUint16(at, true)
            : view.getUint32(at, true);
      return index === cut ? -1 : base + index;
    });
  }

  const least = vertices.reduce((low, each) => (each >= 0 && each < low ? each : low), Infinity);
  const most = vertices.reduce((high, each) => Math.max(high, each), 0);
  const views = new Map<number, DataView>();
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
    const view =
      views.get(element.slot) ??
      (await bytesOf(binding, first * stride, (last - first) * stride + Math.max(...ends)));
    views.set(element.slot, view);
    const format = vertexFormat(element.format);
    attributes.push({
      name: `${element.semantic}${element.index || ""}`,
      integer: format?.integer ?? false,
      perInstance: element.per_instance,
      read: (vertex, instance) => {
        const step = element.step_rate ? Math.floor(instance / element.step_rate) : 0;
        const offset = (element.per_instance ? step : vertex - first) * stride + element.offset;
        return format && offset >= 0 && offset + format.bytes <= view.byteLength
          ? format.read(view, offset)
          : undefined;
      },
    });
  }
  return { vertices, attributes, topology, unknownBytes };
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
    if (vertex < 0) return void (start = at + 1);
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
      if (adjacent ? place >= 2 && (vertices[at + 1] ?? -1) >= 0 : place >= 1)
        edges.push(at, at - 1);
    } else edges.push(at, at);
  });
  return edges;
}
