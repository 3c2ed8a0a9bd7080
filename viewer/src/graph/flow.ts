// Works out which pass feeds which, from the reads and writes of a frame.

export interface Use {
  /** The first event that makes this use, within its pass if it has one. */
  event: number;
  pass: number | null;
  pipeline: number | null;
  resource: number;
  kind: string;
  writes: number;
  start: number | null;
  size: number | null;
  first_mip: number | null;
  mips: number | null;
  first_slice: number | null;
  slices: number | null;
}

/** Within a pass, one row stands for every use of a buffer in one way. */
export const usesSql = `
  SELECT min(u.event) AS event, pass, pipeline, resource, u.kind AS kind, writes, min(start) AS start,
    max(start + coalesce(size, 1)) - min(start) AS size, first_mip, mips, first_slice, slices
  FROM uses u LEFT JOIN draw_rows d ON d.event = u.event
  GROUP BY coalesce(pass, -u.event), resource, u.kind, writes, first_mip, mips, first_slice, slices
  UNION ALL SELECT event, NULL, NULL, resource, kind, 0, NULL, NULL, mip, 1, slice, 1
  FROM checkpoints WHERE kind = 'present'
  ORDER BY 1, 6`;

/** A pass, a run of dispatches with one pipeline, a run of copies, or a Present. */ export interface Step {
  presents: boolean;
  pass: number | null;
  pipeline: number | null;
  firstEvent: number;
  lastEvent: number;
  writes: Set<number>;
}

export interface Edge {
  from: number;
  to: number;
  resources: Set<number>;
  /** Those of them that the later step reads. It only draws over the rest. */
  reads: Set<number>;
  /** Edges whose steps overlap get different lanes, the shortest innermost. */
  lane: number;
}

const ranges = [
  ["start", "size"],
  ["first_mip", "mips"],
  ["first_slice", "slices"],
] as const;

function relate(a: Use, b: Use, test: (a0: number, a1: number, b0: number, b1: number) => boolean) {
  return ranges.every(([first, count]) => {
    const [a0, b0] = [a[first] ?? 0, b[first] ?? 0];
    return test(a0, a0 + (a[count] ?? Infinity), b0, b0 + (b[count] ?? Infinity));
  });
}
const overlaps = (a: Use, b: Use) => relate(a, b, (a0, a1, b0, b1) => a0 < b1 && b0 < a1);
const covers = (a: Use, b: Use) => relate(a, b, (a0, a1, b0, b1) => a0 <= b0 && b1 <= a1);

function assignLanes(edges: Edge[]): void {
  const lanes: Edge[][] = [];
  for (const edge of edges.toSorted((a, b) => a.to - a.from - (b.to - b.from))) {
    // Edges from one step share a trunk.
    const fits = (lane: Edge[]) =>
      lane.every(
        (other) => other.from === edge.from || other.to <= edge.from || edge.to <= other.from,
      );
    edge.lane = lanes.findIndex(fits);
    if (edge.lane < 0) edge.lane = lanes.push([]) - 1;
    lanes[edge.lane]?.push(edge);
  }
}

export function flowOf(uses: Use[]): { steps: Step[]; edges: Edge[] } {
  const steps: Step[] = [];
  const stepOfPass = new Map<number | null, number>();
  const edges = new Map<string, Edge>();
  const writers = new Map<number, { step: number; use: Use }[]>();

  const stepOf = ({ pass, pipeline, event, kind }: Use): number => {
    const presents = kind === "present";
    const last = steps.at(-1);
    const continues =
      pass === null &&
      last?.pass === null &&
      last.pipeline === pipeline &&
      !presents &&
      !last.presents;
    const index =
      (continues ? steps.length - 1 : stepOfPass.get(pass)) ??
      steps.push({
        presents,
        pass,
        pipeline,
        firstEvent: event,
        lastEvent: event,
        writes: new Set(),
      }) - 1;
    if (pass !== null) stepOfPass.set(pass, index);
    (steps[index] as Step).lastEvent = event;
    return index;
  };

  for (const use of uses) {
    const earlier = writers.get(use.resource) ?? [];
    const uncovered = () => earlier.filter((writer) => !covers(use, writer.use));
    if (use.kind === "clear" || use.kind === "discard") {
      writers.set(use.resource, uncovered());
      continue;
    }
    const to = stepOf(use);
    const replaces = use.writes && (use.kind === "copy" || use.kind === "resolve");
    for (const { step: from, use: written } of replaces ? [] : earlier) {
      if (from >= to || !overlaps(use, written)) continue;
      const edge = edges.get(`${from} ${to}`) ?? {
        from,
        to,
        resources: new Set(),
        reads: new Set(),
        lane: 0,
      };
      edge.resources.add(use.resource);
      if (!use.writes || use.kind === "read_write") edge.reads.add(use.resource);
      edges.set(`${from} ${to}`, edge);
    }
    if (!use.writes) continue;
    writers.set(use.resource, [...uncovered(), { step: to, use }]);
    steps[to]?.writes.add(use.resource);
  }
  assignLanes([...edges.values()]);
  return { steps, edges: [...edges.values()] };
}
