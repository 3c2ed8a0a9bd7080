// A report of `frameproof verify --json`.

export type Verdict = "identical" | "differs" | "unexplained" | "order_dependent" | "missing";

export const verdictNames: Record<Verdict, string> = {
  differs: "differs",
  unexplained: "unexplained",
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
  /** The live bytes equal what was there before, so they prove little. */
  unchanged?: boolean | null;
  unit?: "texels" | "bytes";
  count?: number;
  total?: number;
  first?: { x?: number; y?: number; sample?: number; offset?: number };
  /** Left, top, right and bottom, all included. */
  box?: [number, number, number, number];
  captured?: string;
  replayed?: string;
  /** Those bytes as channels, where the format has them. */
  captured_value?: string[];
  replayed_value?: string[];
}

export interface RanOn {
  runtime: string;
  adapter: string;
  driver: string;
  sdk?: string;
}

export const ranOnText = ({ runtime, adapter, driver, sdk }: RanOn) =>
  `${runtime || "unknown"}, adapter ${adapter || "unknown"}, driver ${driver || "unknown"}${sdk ? `, SDK ${sdk}` : ""}`;

/** A write that the report says nothing about. */
export interface LeftOut {
  event: number;
  call: string;
  resource: number | null;
  reason: string;
}

export interface Report extends Partial<Record<Verdict, number>> {
  file: string;
  captured_on?: RanOn;
  replayed_on?: RanOn;
  problems?: string[];
  rules?: { rule: string; events: number }[];
  unchanged?: number;
  uncompared?: LeftOut[];
  incomparable?: LeftOut[];
  checkpoints: Finding[];
}

export function findingText(finding: Finding): string {
  if (finding.count === undefined) return finding.reason ?? "";
  const { x, y, offset } = finding.first ?? {};
  const shown = (value?: string[], bytes?: string) =>
    value ? `(${value.join(", ")})` : `bytes ${bytes}`;
  const place = offset === undefined ? `(${x}, ${y})` : `offset ${offset}`;
  return (
    `${finding.count} of ${finding.total} ${finding.unit}; at ${place} the capture has ` +
    `${shown(finding.captured_value, finding.captured)} and the replay ${shown(finding.replayed_value, finding.replayed)}` +
    (finding.reason ? `; ${finding.reason}` : "")
  );
}

/** The verdict that needs attention first. */
export function worst(verdicts: (Verdict | undefined)[]): Verdict | undefined {
  return (Object.keys(verdictNames) as Verdict[]).find((each) => verdicts.includes(each));
}
