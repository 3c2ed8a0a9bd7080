// The plain pieces that views are made of.
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { Gap } from "../data/capture";
import type { Loaded } from "../data/load";
import { verdictNames, type Verdict } from "../data/report";

interface Holder {
  children?: ComponentChildren;
}

export function Section({
  title,
  note,
  children,
}: Holder & { title: string; note?: ComponentChildren }) {
  return (
    <section class="section" aria-label={title}>
      <header>
        <h2>{title}</h2>
        <span class="dim">{note}</span>
      </header>
      {children}
    </section>
  );
}

export function Empty({ children }: Holder) {
  return <p class="empty">{children}</p>;
}

export function Failure({ message }: { message: string }) {
  return (
    <p class="notice bad" role="alert">
      {message.charAt(0).toUpperCase() + message.slice(1)}
    </p>
  );
}

/** In place of a value that the capture does not hold. */
export function Unknown({ what, reason }: { what: string; reason: string | null }) {
  return (
    <p class="notice" role="status">
      <b>{what} is unknown:</b> {reason}.
    </p>
  );
}

/** Shows the value once it is there, or why it is not. */
export function Await<T>({
  data,
  children,
}: {
  data: Loaded<T>;
  children: (value: T) => ComponentChildren;
}) {
  if (data.error !== undefined) return <Failure message={data.error} />;
  if (data.value === undefined) return data.busy ? <p class="empty late">Loading…</p> : null;
  return <>{children(data.value)}</>;
}

export function Facts({ rows }: { rows: [string, ComponentChildren][] }) {
  return (
    <dl class="facts">
      {rows.map(([name, value], index) => (
        <div key={index}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

export interface Column<T> {
  title: string;
  cell: (row: T) => ComponentChildren;
  /** "number", "mono", "dim" or "wrap". */
  style?: string;
}

const rowsAtOnce = 500;

/** A long table grows on request, so that it never stalls the page. */
export function Table<T>(props: {
  columns: Column<T>[];
  rows: T[];
  isSelected?: (row: T) => boolean;
  atOnce?: number;
}) {
  const { columns, rows, isSelected } = props;
  const [shown, setShown] = useState(props.atOnce ?? rowsAtOnce);
  return (
    <>
      <table class="table">
        <thead>
          <tr>
            {columns.map(({ title, style }) => (
              <th class={style?.includes("number") ? "number" : undefined}>{title}</th>
            ))}
            <th class="rest" />
          </tr>
        </thead>
        <tbody>
          {rows.slice(0, shown).map((row) => (
            <tr class={isSelected?.(row) ? "selected" : undefined}>
              {columns.map(({ cell, style }) => (
                <td class={style}>
                  {style?.includes("wrap") ? <span>{cell(row)}</span> : cell(row)}
                </td>
              ))}
              <td class="rest" />
            </tr>
          ))}
        </tbody>
      </table>
      {rows.length > shown && (
        <button class="more" onClick={() => setShown(shown * 2)}>
          Show more ({(rows.length - shown).toLocaleString("en")} left)
        </button>
      )}
    </>
  );
}

export function VerdictBadge({ verdict }: { verdict?: Verdict }) {
  return verdict ? <span class={`badge ${verdict}`}>{verdictNames[verdict]}</span> : null;
}

export function GapNotices({ gaps }: { gaps?: Gap[] }) {
  return (
    <Some items={gaps ?? []} count={20}>
      {(gap) => (
        <p class="notice" key={gap.id}>
          <b>Gap: {gap.kind}.</b> {gap.reason}
        </p>
      )}
    </Some>
  );
}

/** The first few of a list, and a button for the rest. */
export function Some<T>({
  items,
  count,
  children,
}: {
  items: T[];
  count: number;
  children: (item: T, index: number) => ComponentChildren;
}) {
  const [shown, setShown] = useState(count);
  return (
    <>
      {items.slice(0, shown).map(children)}
      {items.length > shown && (
        <button class="link rest" onClick={() => setShown(shown + rowsAtOnce)}>
          and {(items.length - shown).toLocaleString("en")} more
        </button>
      )}
    </>
  );
}
