// A console for queries that only read.
import { useRef, useState } from "preact/hooks";
import { runSql, select, type SqlValue } from "../data/api";
import { useCapture } from "../data/capture";
import { useLoad } from "../data/load";
import { countText } from "../data/text";
import { EventLink, PassLink, ResourceLink, ShaderLink } from "../parts/links";
import { Await, Section, Table } from "../parts/panels";
import { go, linkTo, type Route } from "../route";

const firstQuery =
  "SELECT call, count(*) AS calls, min(id) AS first_event\nFROM events\nGROUP BY call\nORDER BY calls DESC";
const longestCell = 2000;

// The tables that are only storage are left out.
const schemaSql = `
  SELECT s.name AS name, group_concat(c.name, ', ') AS columns
  FROM sqlite_schema s, pragma_table_info(s.name) c
  WHERE s.type IN ('table', 'view') AND s.name NOT GLOB 'sqlite_*'
    AND s.name NOT GLOB '*_rows' AND s.name NOT GLOB '*_sets'
    AND s.name NOT IN ('blobs', 'chunks', 'records', 'call_names', 'call_uses', 'draw_states', 'descriptor_views')
  GROUP BY s.name`;

/** A column's name tells whether its values lead somewhere. */
function cell(column: string, value: SqlValue = null) {
  if (value === null) return <span class="dim">NULL</span>;
  if (typeof value === "string") {
    if (column === "shader") return <ShaderLink hash={value} />;
    return value.length > longestCell ? `${value.slice(0, longestCell)}…` : value;
  }
  if (/(^|_)event$/.test(column)) return <EventLink id={value} />;
  if (column === "resource") return [<ResourceLink id={value} />, ` ${value}`];
  if (column === "pass") return [<PassLink id={value} />, ` ${value}`];
  return value;
}

// What was typed and not yet run. It outlasts the view.
let draft: { query: string; typed: string } | undefined;

export function SqlView({ route }: { route: Route }) {
  const { file } = useCapture();
  const query = route.text("query") ?? firstQuery;
  const editor = useRef<HTMLTextAreaElement>(null);
  const [edited, setEdited] = useState(draft);
  const typed = edited?.query === query ? edited.typed : query;
  const setTyped = (typed: string) => setEdited((draft = { query, typed }));
  // A new object for each press of Run or Stop.
  const [turn, setTurn] = useState<{ stopped?: string }>({});
  const result = useLoad(
    (signal) =>
      turn.stopped === query
        ? Promise.reject(new Error("the query was stopped"))
        : runSql(file, query, signal),
    [file, query, turn],
  );
  const schema = useLoad(() => select<{ name: string; columns: string }>(file, schemaSql), [file]);
  const run = () => {
    const next = editor.current?.value;
    if (next === query) setTurn({});
    else go(linkTo("sql", { query: next }));
  };
  const { rows, truncated } = result.value ?? {};
  return (
    <div class="columns">
      <div class="pane">
        <textarea
          ref={editor}
          class="query"
          aria-label="Query"
          spellcheck={false}
          value={typed}
          onInput={(event) => setTyped(event.currentTarget.value)}
          onKeyDown={(event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && run()}
        />
        <div class="toolbar">
          <button class="primary" onClick={run}>
            Run
          </button>
          <button disabled={!result.busy} onClick={() => setTurn({ stopped: query })}>
            Stop
          </button>{" "}
          <span class="dim">Ctrl+Enter</span>
          <span class="gap-filler" />
          <span class="dim" role="status">
            {result.busy
              ? "Running…"
              : rows &&
                `${countText(rows.length, "row")}${truncated ? ", and more past the limit" : ""}`}
          </span>
        </div>
        <div class="scroller">
          <Await data={result}>
            {({ columns, rows }) => (
              <Table
                rows={rows}
                columns={columns.map((title, index) => ({
                  title,
                  style: typeof rows[0]?.[index] === "number" ? "number" : "mono wrap",
                  cell: (row: SqlValue[]) => cell(title, row[index]),
                }))}
              />
            )}
          </Await>
        </div>
      </div>
      <aside class="side">
        <Section title="Tables">
          <Await data={schema}>
            {(tables) =>
              tables.map(({ name, columns }) => (
                <p class="schema">
                  <a
                    class="mono"
                    href={linkTo("sql", {
                      query: `SELECT * FROM "${name.replaceAll('"', '""')}" LIMIT 100`,
                    })}
                  >
                    {name}
                  </a>{" "}
                  <span class="dim">{columns}</span>
                </p>
              ))
            }
          </Await>
        </Section>
      </aside>
    </div>
  );
}
