// A draw as the server describes it. docs/tables.md explains the fields.
import { isVulkan, type Capture } from "../data/capture";
import type { Origin } from "../data/held";
import type { Provenance } from "../data/runtime";

export type Scalar = number | boolean | string;
export type Value = Scalar | Scalar[] | null;

export interface Binding {
  kind: string;
  stage: string | null;
  slot: number | null;
  space: number | null;
  slots: number | null;
  name: string | null;
  resource: number | null;
  writes: boolean | number;
  format: string | null;
  start: number | null;
  size: number | null;
  stride: number | null;
  first_mip: number | null;
  mips: number | null;
  first_slice: number | null;
  slices: number | null;
  first_plane: number | null;
  planes: number | null;
  detail: unknown;
  status: string;
  view: Record<string, unknown> | null;
  before: Origin | null;
  after: Origin | null;
  values?: { name: string; type: string; offset: number; value: Value }[] | null;
  words?: (number | null)[];
  replay?: Provenance | null;
  /** Of the root signature. Null for a static sampler and for what is not bound through one. */
  parameter: number | null;
  /** Set for an array whose slots are not listed one by one. */
  descriptor_heap: number | null;
  /** Only for Vulkan. Null for push constants and addresses. */
  set?: number | null;
  element?: number | null;
}

export interface Registers {
  kind: string;
  slot: number;
  space: number;
  slots: number | null;
  offset: number;
}

export interface RootLayout {
  flags: string;
  parameters: { type: string; visibility: string; words: number | null; ranges: Registers[] }[];
  static_samplers: { slot: number; space: number; visibility: string; detail: object }[];
}

export interface InputElement {
  semantic: string;
  index: number;
  format: string;
  slot: number;
  offset: number;
  per_instance: boolean;
  step_rate: number;
}

export interface RecordArgument {
  kind: string;
  parameter?: number;
  slot?: number;
  first?: number;
  words?: number[];
  descriptor?: number | null;
  resource?: number | null;
  start?: number | null;
}

export interface Command {
  number: number;
  call: string;
  vertices: number | null;
  instances: number | null;
  first_vertex: number | null;
  first_index: number | null;
  first_instance: number | null;
  groups_x: number | null;
  groups_y: number | null;
  groups_z: number | null;
  sets: RecordArgument[];
}

export interface ShaderRecord {
  command: number | null;
  kind: string;
  number: number;
  export: string | null;
  sets: RecordArgument[];
}

export interface Draw {
  event: number;
  /** Set if this is one command of an indirect call. */
  command?: number | null;
  root_signature: number | null;
  root_layout: RootLayout | null;
  kind: "draw" | "dispatch";
  indirect: boolean;
  pass: number | null;
  pipeline: number | null;
  pipeline_name: string | null;
  indexed_draw: boolean;
  vertices: number | null;
  instances: number | null;
  first_vertex: number | null;
  first_index: number | null;
  first_instance: number | null;
  topology: string | null;
  state: Record<string, unknown> | null;
  pipeline_state: Record<string, unknown> | null;
  input_layout: InputElement[] | null;
  shaders: { stage: string; hash: string }[];
  bindings: Binding[];
  commands: number | null;
  indirect_commands: Command[];
  program: string | null;
  exports: { name: string; kind: string; imports: string[] }[];
  shader_records: ShaderRecord[];
  shader_record_count: number;
}

const stageNames: Record<string, string> = {
  vs: "Vertex",
  hs: "Hull",
  ds: "Domain",
  gs: "Geometry",
  as: "Amplification",
  ms: "Mesh",
  ps: "Pixel",
  cs: "Compute",
  lib: "Library",
};

export const stageName = (stage: string) => stageNames[stage] ?? stage;

export function shadersInOrder(draw: Draw): Draw["shaders"] {
  const order = Object.keys(stageNames);
  return draw.shaders.toSorted((a, b) => order.indexOf(a.stage) - order.indexOf(b.stage));
}

const statusNames: Record<string, string> = {
  null: "a null view",
  invalid: "an invalid view",
  not_captured: "not captured",
  indirect: "set by each command",
  array: "chosen by the shader",
};

/** Why a binding has no resource. */
export const statusText = ({ status }: Pick<Binding, "status">) =>
  statusNames[status] ?? "nothing bound";

export const registerLetters: Record<string, string> = {
  constant_buffer: "b",
  constants: "b",
  read_only: "t",
  acceleration_structure: "t",
  read_write: "u",
  counter: "u",
  sampler: "s",
};

type Placed = Pick<Binding, "kind" | "slot" | "space" | "set" | "element">;

const pushSpace = 0xffff;

/** Adds to a row that came from SQL what the server adds to a draw's bindings. */
export const withSet = <Row extends Placed>(capture: Capture, row: Row): Row =>
  isVulkan(capture) ? { ...row, set: row.space === pushSpace ? null : row.space } : row;

function placeInSet({ slot, set, element }: Placed): string {
  if (slot === null) return "addresses";
  if (set === null) return "push constants";
  return `set ${set} binding ${slot}${typeof element === "number" ? `[${element}]` : ""}`;
}

/** As "t3, space 1" or "set 1 binding 3". */
export function registerText(binding: Placed & Pick<Binding, "slots">): string {
  const { kind, slot, space, slots } = binding;
  const letter = registerLetters[kind];
  const count = letter && slot !== null && slots !== 1 ? `[${slots ?? ""}]` : "";
  if (binding.set !== undefined) return placeInSet(binding) + count;
  if (slot === null) return letter ? "heap" : "";
  return `${letter ?? ""}${slot}${count}${space ? `, space ${space}` : ""}`;
}

/** Names an array in a request, as "ps t0 space1". */
export function bindingPlace(binding: Placed & Pick<Binding, "stage">): string {
  const { kind, stage, slot, space } = binding;
  if (binding.set !== undefined)
    return `${stage} ${placeInSet(binding)}${kind === "sampler" ? " sampler" : ""}`;
  const letter = registerLetters[kind];
  return `${stage} ${letter}${slot ?? " heap"}${slot !== null && space ? ` space${space}` : ""}`;
}

/** The settings that name a draw in an address or a request. */
export const drawQuery = ({ event, command }: Draw) => ({ event, command: command ?? undefined });
