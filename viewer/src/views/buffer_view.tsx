// A buffer as typed rows.
import { askJson } from "../data/api";
import { useCapture } from "../data/capture";
import type { MissingWrite } from "../data/held";
import { useLoad } from "../data/load";
import { copyOfRoute, findingOf } from "../data/lookup";
import { findingText } from "../data/report";
import type { Value } from "../draw/draw";
import { ValueCell } from "../draw/value_cell";
import { Field, Pager } from "../parts/controls";
import { EventLink, ResourceLink, ShaderLink } from "../parts/links";
import { Await, Table, Unknown, VerdictBadge } from "../parts/panels";
import { adjust, type Route } from "../route";

const pageRows = 200;

interface BufferRow {
  row: number;
  offset: number;
  values: Value[];
}

interface BufferRows {
  layout: "reflection" | "given" | "words";
  shader: string | null;
  offset: number;
  stride: number;
  total_rows: number;
  first: number;
  columns: { name: string; type: string }[];
  rows: BufferRow[];
  missing: MissingWrite[];
}

export function BufferView({ route }: { route: Route }) {
  const capture = useCapture();
  const { file } = capture;
  const copy = copyOfRoute(capture, route);
  const { checkpoint, contents, layout, offset, first } = route.settings;
  const [resource, event, after] = copy
    ? []
    : ["resource", "event", "after"].map((name) => route.number(name));
  const moment = copy?.event ?? event ?? after ?? 0;
  const loaded = useLoad(
    () =>
      askJson<BufferRows>("buffer", {
        file,
        checkpoint,
        contents,
        resource,
        event,
        after,
        layout,
        offset,
        first,
        count: pageRows,
      }),
    [file, checkpoint, contents, resource, event, after, layout, offset, first],
  );
  const page = loaded.value;
  const finding = copy && findingOf(capture, copy);
  const setting = (name: string) => (text: string) => adjust({ first: null, [name]: text || null });
  return (
    <>
      <header class="heading">
        <h1>
          <ResourceLink id={copy?.resource ?? resource ?? 0} at={moment} />
        </h1>
        <span class="dim">
          {copy?.kind === "geometry" &&
            "not its bytes, but what a structure in it was built from, "}
          {after !== undefined || (copy?.table === "checkpoint" && copy.kind !== "input")
            ? "after"
            : "at"}{" "}
          event <EventLink id={moment} />
          {page && ` · ${page.stride} bytes a row`}
          {page?.shader && [" · typed as in shader ", <ShaderLink hash={page.shader} />]}
        </span>
      </header>
      <div class="toolbar">
        <Field
          wide
          label="Layout"
          value={layout ?? ""}
          placeholder={
            page?.layout === "reflection"
              ? page.columns.map(({ name, type }) => `${type} ${name}`).join("; ")
              : "float3 position; uint id"
          }
          onChange={setting("layout")}
        />
        <Field
          label="Offset"
          value={offset ?? ""}
          placeholder={String(page?.offset ?? 0)}
          onChange={setting("offset")}
        />
        <Field label="Row" value={first ?? ""} placeholder="0" onChange={setting("first")} />
        {page && (
          <Pager
            first={page.first}
            size={pageRows}
            total={page.total_rows}
            onChange={(first) => adjust({ first })}
          />
        )}
      </div>
      {finding && finding.verdict !== "identical" && (
        <p class="notice">
          <VerdictBadge verdict={finding.verdict} /> {findingText(finding)}
        </p>
      )}
      {page?.missing.slice(0, 5).map(({ reason }) => (
        <Unknown what="Some of it" reason={reason} />
      ))}
      <div class="scroller">
        <Await data={loaded}>
          {({ columns, rows }) => (
            <Table
              rows={rows}
              columns={[
                { title: "Row", style: "number dim", cell: (row) => row.row },
                { title: "Offset", style: "number dim", cell: (row) => row.offset },
                ...columns.map(({ name, type }, index) => ({
                  title: `${type} ${name}`,
                  style: "mono",
                  cell: (row: BufferRow) => (
                    <ValueCell value={row.values[index] ?? null} type={type} />
                  ),
                })),
              ]}
            />
          )}
        </Await>
      </div>
    </>
  );
}
