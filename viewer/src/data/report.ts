// A report of `frameproof verify --json`.

export type Verdict = "identical" | "differs" | "order_dependent" | "missing";

export const verdictNames: Record<Verdict, string> = {
  differs: "differs",
  order_dependent: "order-dependent",
  missing: "missing",
  identical: "identical",
};

export interface Finding {
  checkpoint: number;
  event: number;
  resource: number;
  verdict: Verdict;
  reason?: string;
  unit?: "texels" | "bytes";
  count?: number;
  total?: number;
  first?: { x?: number; y?: number; sample?: number; offset?: number };
  /** Left, top, right and bottom, all included. */
  box?: [number, number, number, number];
  captured?: string;
  replayed?: string;
}

export interface RanOn {
  runtime: string;
  adapter: string;
  driver: string;
}

export const ranOnText = ({ runtime, adapter, driver }: RanOn) =>
  `${runtime || "unknown"}, adapter ${adapter || "unknown"}, driver ${driver || "unknown"}`;

export interface Report extends Record<Verdict, number> {
  file: string;
  captured_on?: RanOn;
  replayed_on?: RanOn;
  problems?: string[];
  checkpoints: Finding[];
}

export function findingText(finding: Finding): string {
  if (finding.count === undefined) return finding.reason ?? "";
  const { x, y, offset } = finding.first ?? {};
  const place = offset === undefined ? `(${x}, ${y})` : `offset ${offset}`;
  return (
    `${finding.count} of ${finding.total} ${finding.unit}; at ${place} the capture has ` +
    `${finding.captured} and the replay ${finding.replayed}`
  );
}

/** The verdict that needs attention first. */
export function worst(verdicts: (Verdict | undefined)[]): Verdict | undefined {
  return (Object.keys(verdictNames) as Verdict[]).find((each) => verdicts.includes(each));
}
