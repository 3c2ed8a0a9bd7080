// The findings of `frameproof check`, asked for once.
import { askJson } from "./api";

export interface Fault {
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
  findings: Fault[];
}

const reports = new Map<number, Promise<CheckReport>>();

export function loadChecks(file: number): Promise<CheckReport> {
  const report = reports.get(file) ?? askJson<CheckReport>("check", { file });
  reports.set(file, report);
  report.catch(() => reports.delete(file));
  return report;
}
