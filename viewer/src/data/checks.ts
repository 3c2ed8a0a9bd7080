// The findings of `frameproof check`, asked for once.
import type { Code } from "../debug/trace";
import { askJson } from "./api";

export interface Fault extends Code {
  kind: string;
  certain: boolean;
  event: number;
  earlier_event: number | null;
  resource: number | null;
  resource_name: string | null;
  count: number;
  message: string;
}

interface CheckReport {
  certain: number;
  possible: number;
  draws_checked_in_part: number;
  run: { draws: number; left_out: { event: number; reason: string }[] } | null;
  findings: Fault[];
}

const reports = new Map<string, Promise<CheckReport>>();

/** With `run`, the shaders are run on the CPU too. */
export function loadChecks(file: number, run?: number): Promise<CheckReport> {
  const key = `${file} ${run}`;
  const report = reports.get(key) ?? askJson<CheckReport>("check", { file, run, redo: run });
  reports.set(key, report);
  report.catch(() => reports.delete(key));
  return report;
}
