// One thread's run, as /api/debug gives it. docs/cpu.md explains the fields.
import type { Sourced } from "../data/runtime";
import { linkTo, type Settings } from "../route";

export type Scalar = number | string | boolean;

export interface Thread {
  stage: string | null;
  thread: number[] | null;
  instance: number | null;
  primitive: number | null;
}

export interface Code extends Thread {
  instruction: number | null;
  text: string | null;
  file: string | null;
  line: number | null;
  hlsl: string | null;
}

export interface Named {
  name: string;
  variable: boolean;
  type: string;
  value: Scalar;
  bits: string;
  lanes?: (Scalar | null)[];
}

/** A buffer has `byte`, and a texture the rest. */
export interface Place {
  resource: number | null;
  byte?: number;
  x?: number;
  y?: number;
  mip?: number;
  slice?: number;
  plane?: number;
  sample?: number;
}

export interface Access extends Place {
  access: string;
  kind: string;
  name: string;
  register: string | null;
  descriptor: number | null;
  offset: number | null;
  vertex?: number;
  outside: boolean;
  type: string;
  value: (Scalar | null)[] | null;
}

export interface Output extends Access {
  live?: Scalar[] | string | null;
  agrees?: boolean | null;
  note?: string | null;
}

export interface Line {
  text: string;
  file: number | null;
  line: number | null;
}

export interface Step extends Line {
  instruction: number;
  values: Named[];
  accesses: Access[];
}

export interface Trace extends Sourced, Thread {
  event: number;
  command: number | null;
  shader: string;
  agrees: boolean | null;
  note: string | null;
  ended: boolean;
  result: string | null;
  lane: number;
  total_steps: number;
  first_nan: number | null;
  inputs: Named[];
  outputs: Output[];
  fragments: { primitive: number; instance: number; result: string }[];
  lanes: Thread[];
  steps: Step[];
  instructions: Line[];
  files: { name: string; text: string }[];
}

export function threadText({ stage, thread, instance, primitive }: Thread): string {
  const [x, y] = thread ?? [];
  const ofInstance = instance ? ` of instance ${instance}` : "";
  if (stage === "vs") return `vertex ${x}${ofInstance}`;
  if (primitive === null) return `thread ${thread?.join(", ")}`;
  return `${stage === "ps" ? `pixel ${x}, ${y}` : `${stage} thread ${x}`} of primitive ${primitive}${ofInstance}`;
}

/** With `instruction` in `more`, the debugger stops at its last run. */
export function debugLink(
  { stage, thread, instance, primitive }: Thread,
  call: { event: number | null; command?: number | null },
  more: Settings = {},
): string {
  const [x, y, z] = thread ?? [];
  const { event, command } = call;
  return linkTo("debug", {
    event,
    command,
    stage,
    x,
    y,
    z: z || null,
    instance,
    primitive,
    ...more,
  });
}

export function placeSettings({
  resource,
  byte,
  x,
  y,
  mip,
  slice,
  plane,
  sample,
}: Place): Settings {
  return {
    resource,
    byte,
    x,
    y,
    mip: mip || null,
    slice: slice || null,
    plane: plane || null,
    sample: sample || null,
  };
}

/** What a breakpoint or the mark of the present step stands at. */
export const stopOf = (line: Line, instruction: number, inSource: boolean): string | undefined =>
  !inSource ? `${instruction}` : line.line === null ? undefined : `${line.file}:${line.line}`;

/** The steps at which one can stop: each, or in the source the first of each run on one line. */
export function stopsOf({ steps }: Trace, inSource: boolean): number[] {
  const stops: number[] = [];
  let last: string | undefined;
  steps.forEach((step, index) => {
    const stop = stopOf(step, step.instruction, inSource);
    if (!inSource || (stop !== undefined && stop !== last) || index === 0) stops.push(index);
    last = stop ?? last;
  });
  return stops;
}

/** The last value of each name before a step, the newest first. */
export function valuesBefore({ steps }: Trace, end: number): (Named & { step: number })[] {
  const all = new Map<string, Named & { step: number }>();
  for (let step = end - 1; step >= 0; --step)
    for (const value of steps[step]?.values ?? [])
      if (!all.has(value.name)) all.set(value.name, { ...value, step });
  return [...all.values()];
}
