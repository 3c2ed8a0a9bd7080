// Asks the server. docs/viewer.md lists its routes.
import { queryString, type Settings } from "../route";

const token = new URLSearchParams(location.search).get("token");

interface Sending {
  body?: string;
  signal?: AbortSignal;
}

/** Hears of each request that may keep a runtime busy. */
export const redoing = { count: 0, onChange: () => {} };

export async function ask(
  route: string,
  settings: Settings,
  { body, signal }: Sending = {},
): Promise<Response> {
  const address = `/api/${route}?${queryString({ ...settings, token })}`;
  const count = (by: number) => {
    if (!settings.redo) return;
    redoing.count += by;
    redoing.onChange();
  };
  count(1);
  const response = await fetch(address, {
    method: body === undefined ? "GET" : "POST",
    body,
    signal,
  })
    .catch(() => {
      throw new Error(
        signal?.aborted
          ? "it was stopped"
          : "the server does not answer; start `frameproof view` again",
      );
    })
    .finally(() => count(-1));
  if (!response.ok) throw new Error((await response.text()) || response.statusText);
  return response;
}

export async function askJson<T>(route: string, settings: Settings, sending?: Sending): Promise<T> {
  return (await (await ask(route, settings, sending)).json()) as T;
}

export type SqlValue = string | number | null;

export interface SqlResult {
  columns: string[];
  rows: SqlValue[][];
  truncated: boolean;
}

export function runSql(file: number, sql: string, signal?: AbortSignal): Promise<SqlResult> {
  return askJson("sql", { file }, { body: sql, signal });
}

/** Every row as an object, in as many requests as the server's row limit makes it take. */
export async function select<T>(file: number, sql: string): Promise<T[]> {
  const all: T[] = [];
  for (;;) {
    const page = all.length ? `SELECT * FROM (${sql}) LIMIT -1 OFFSET ${all.length}` : sql;
    const { columns, rows, truncated } = await runSql(file, page);
    for (const row of rows) {
      const object: Record<string, unknown> = {};
      columns.forEach((name, index) => (object[name] = row[index]));
      all.push(object as T);
    }
    if (!truncated || rows.length === 0) return all;
  }
}

export function sqlText(value: string): string {
  return `'${value.replaceAll("\0", "").replaceAll("'", "''")}'`;
}
