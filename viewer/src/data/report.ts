// A report of `frameproof verify --json`.

/** From the one that needs attention first. */
export const verdictNames = {
  wrong: "wrong",
  differs: "differs",
  undecided: "undecided",
  unexplained: "unexplained",
  order_dependent: "order-dependent",
  missing: "missing",
  allowed: "allowed",
  identical: "identical",
};

export type Verdict = keyof typeof verdictNames;

export interface WrongValue {
  side: string;
  at: { x?: number; y?: number; z?: number; sample?: number; offset?: number };
  value: string;
  least: string;
  most: string;
  event: number | null;
  thread: Record<string, string | number> | null;
}

/** What `--judge` found. */
export interface Ruling {
  differing: number;
  examined: number;
  reason: string | null;
  worst: WrongValue | null;
}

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
  judge?: Ruling;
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

function placeText({ x, y, offset }: WrongValue["at"]): string {
  return offset === undefined ? `(${x}, ${y})` : `offset ${offset}`;
}

function rulingText({ differing, examined, reason, worst }: Ruling): string {
  const found = worst
    ? `at ${placeText(worst.at)} the ${worst.side === "live" ? "capture" : "replay"} has ${worst.value}, where the API allows ${worst.least} to ${worst.most}`
    : reason;
  return `${examined} of ${differing} were examined${found ? `; ${found}` : ""}`;
}

export function findingText(finding: Finding): string {
  if (finding.count === undefined) return finding.reason ?? "";
  const shown = (value?: string[], bytes?: string) =>
    value ? `(${value.join(", ")})` : `bytes ${bytes}`;
  return (
    `${finding.count} of ${finding.total} ${finding.unit}; at ${placeText(finding.first ?? {})} the capture has ` +
    `${shown(finding.captured_value, finding.captured)} and the replay ${shown(finding.replayed_value, finding.replayed)}` +
    (finding.reason ? `; ${finding.reason}` : "") +
    (finding.judge ? `; ${rulingText(finding.judge)}` : "")
  );
}

/** The verdict that needs attention first. */
export function worst(verdicts: (Verdict | undefined)[]): Verdict | undefined {
  return (Object.keys(verdictNames) as Verdict[]).find((each) => verdicts.includes(each));
}
