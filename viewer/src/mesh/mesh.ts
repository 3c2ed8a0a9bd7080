// A draw's vertices, as the server gives them. docs/meshes.md explains the fields.
import { ask } from "../data/api";
import type { Sourced } from "../data/runtime";
import type { Draw } from "../draw/draw";
import type { Numbers } from "../image/readout";
import type { Settings } from "../route";

export interface Vertex {
  row: number;
  instance: number | null;
  index: number | null;
  values: Record<string, Numbers | null>;
}

export interface MeshPage extends Sourced {
  stage: string;
  reason: string | null;
  topology: string;
  columns: { name: string; type: string }[];
  position: string | null;
  instances: number;
  total_rows: number;
  total_primitives: number;
  truncated: boolean;
  primitives: {
    primitive: number;
    instance: number | null;
    rows: number[];
    depth: number | null;
  }[];
  vertices: Vertex[];
}

export interface Geometry {
  /** Four for each row. */
  positions: Float32Array;
  corners: number;
  /** The rows of each primitive in turn. */
  rows: Uint32Array;
}

export async function loadGeometry(settings: Settings, signal: AbortSignal): Promise<Geometry> {
  const bytes = await (
    await ask("mesh", { ...settings, as: "geometry" }, { signal })
  ).arrayBuffer();
  const [count = 0, corners = 1] = new Uint32Array(bytes, 0, 3);
  return {
    corners,
    positions: new Float32Array(bytes, 12, 4 * count),
    rows: new Uint32Array(bytes, 12 + 16 * count),
  };
}

export async function saveMesh(settings: Settings, as: "csv" | "glb", name: string): Promise<void> {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(await (await ask("mesh", { ...settings, as })).blob());
  link.download = `${name}.${as}`;
  link.click();
  URL.revokeObjectURL(link.href);
}

/** Whether a strip's cut value is that of indices of the other width. */
export function hasOddCut({ topology, state, pipeline_state: pipeline, bindings }: Draw): boolean {
  const dynamic = String(pipeline?.Flags).includes("DYNAMIC_INDEX_BUFFER_STRIP_CUT");
  const digits = /0x(F+)$/.exec(
    String((dynamic && state?.strip_cut) || pipeline?.IBStripCutValue),
  )?.[1];
  const format = bindings.find((each) => each.kind === "index_buffer")?.format;
  return Boolean(
    digits && format && /STRIP|FAN/.test(topology ?? "") && format !== `R${4 * digits.length}_UINT`,
  );
}
