// A saved result of `frameproof time`, and what the event tree shows of it.
import type { RanOn } from "./report";

interface Spread {
  median_us: number;
  q1_us: number;
  q3_us: number;
}

export interface TimedRow extends Spread {
  kind: string;
  first_event: number;
  last_event: number;
}

export interface Times {
  captured_on: RanOn;
  replayed_on: RanOn;
  runs: number;
  frame: Spread;
  /** Both are in the order of events. */
  parts: TimedRow[];
  events: TimedRow[];
}

export function timeText(microseconds: number): string {
  return microseconds < 1000
    ? `${microseconds.toFixed(1)} µs`
    : `${(microseconds / 1000).toFixed(2)} ms`;
}

/** The index of the first row that starts at the event or after it. */
function firstFrom(rows: TimedRow[], event: number): number {
  let [low, high] = [0, rows.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((rows[middle]?.first_event ?? event) < event) low = middle + 1;
    else high = middle;
  }
  return low;
}

const within = (rows: TimedRow[], first: number, last: number) =>
  rows
    .slice(firstFrom(rows, first), firstFrom(rows, last + 1))
    .filter((row) => row.last_event <= last);

export interface ShownTime {
  microseconds: number;
  origin: string;
}

export function timeOfEvent(times: Times, event: number): ShownTime | undefined {
  const [row] = [...within(times.events, event, event), ...within(times.parts, event, event)];
  return (
    row && {
      microseconds: row.median_us,
      origin: `Median of ${times.runs} runs; quartiles ${timeText(row.q1_us)} to ${timeText(row.q3_us)}`,
    }
  );
}

/** Parts that lie wholly inside count as they were timed, since single draws cannot overlap. */
export function timeOfRange(times: Times, first: number, last: number): ShownTime | undefined {
  const parts = within(times.parts, first, last);
  const inPart = (event: number) =>
    (parts[firstFrom(parts, event + 1) - 1]?.last_event ?? 0) >= event;
  const alone = within(times.events, first, last).filter((row) => !inPart(row.first_event));
  if (parts.length + alone.length === 0) return undefined;
  return {
    microseconds: [...parts, ...alone].reduce((sum, row) => sum + row.median_us, 0),
    origin: alone.length
      ? "A sum of medians, with draws or dispatches that were timed alone"
      : "The sum of the medians of its passes and other work",
  };
}
