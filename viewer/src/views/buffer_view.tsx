// A buffer as typed rows.
import { askJson } from "../data/api";
import { useCapture } from "../data/capture";
import type { MissingWrite } from "../data/held";
import { useLoad } from "../data/load";
import { copyOfRoute, findingOf } from "../data/lookup";
import { findingText } from "../data/report";
import { useRedo, type Sourced } from "../data/runtime";
import type { Value } from "../draw/draw";
import { ValueCell } from "../draw/value_cell";
import { Field, Pager, Segments } from "../parts/controls";
import { EventLink, ResourceLink, ShaderLink } from "../parts/links";
import { Await, Table, Unknown, VerdictBadge } from "../parts/panels";
import { AllowRuntime, Doubts, SourceBadge } from "../parts/runtime";
import { adjust, go, linkTo, replace, type Route } from "../route";

const pageRows = 200;

/** Each of its scalars is a word that follows the last. */
const isPacked = (type: string) => /^(float|u?int|bool)\d?$/.test(type);

interface BufferRow {
  row: number;
  offset: number;
  values: Value[];
}

interface BufferRows extends Sourced {
  layout: "reflection" | "input_layout" | "given" | "words";
  shader: string | null;
  offset: number;
  stride: number;
  total_rows: number;
  first: number;
  columns: { name: string; type: string; offset: number }[];
  rows: BufferRow[];
  missing: MissingWrite[];
}

/** `inFrame` is set where it stands in for an image, whose address has no moment of its own. */
export function BufferView({ route, inFrame }: { route: Route; inFrame?: boolean }) {
  const capture = useCapture();
  const { file } = capture;
  const copy = copyOfRoute(capture, route);
  const { checkpoint, contents, layout, offset, first } = route.settings;
  const [resource, event, after] = copy
    ? []
    : ["resource", "event", "after"].map((name) => route.number(name));
  const moment = copy?.event ?? event ?? after ?? 0;
  const command = route.number("command");
  const redo = useRedo();
  const loaded = useLoad(
    (signal) =>
      askJson<BufferRows>(
        "buffer",
        {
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
          command,
          redo,
        },
        { signal },
      ),
    [file, checkpoint, contents, resource, event, after, layout, offset, first, command, redo],
  );
  const page = loaded.value;
  const finding = copy && findingOf(capture, copy);
  const isAfter = after !== undefined || (copy?.table === "checkpoint" && copy.kind !== "input");
  const showMoment = (side: "event" | "after") => {
    const rows = { layout, first, command, offset: offset ?? page?.offset };
    const at = copy?.deferred ? (copy.writer ?? moment) : moment;
    (inFrame ? go : replace)(
      linkTo("buffer", { resource: copy?.resource ?? resource, [side]: at, ...rows }),
    );
  };
  const writerLink =
    copy?.kind === "geometry"
      ? undefined
      : (byte: number) =>
          linkTo("debug", {
            resource: copy?.resource ?? resource,
            byte,
            [isAfter ? "after" : "event"]: moment,
            command,
          });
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
          {isAfter ? "after" : "at"} event <EventLink id={moment} />
          {page && ` · ${page.stride} bytes a row`}
          {page?.shader && [" · typed as in shader ", <ShaderLink hash={page.shader} />]}{" "}
        </span>{" "}
        {page && page.missing.length === 0 && <SourceBadge replay={page.replay} />}{" "}
      </header>
      <div class="toolbar">
        {copy?.kind !== "geometry" && (
          <Segments<"event" | "after">
            label="Moment"
            value={isAfter ? "after" : "event"}
            options={[
              ["event", "Before"],
              ["after", "After"],
            ]}
            onChange={showMoment}
          />
        )}{" "}
        <Field
          wide
          label="Layout"
          value={layout ?? ""}
          placeholder={
            page && page.layout !== "words"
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
      {Boolean(page?.missing.length) && <AllowRuntime purpose="see the rest" />}{" "}
      <Doubts replay={page?.replay} />{" "}
      <div class="scroller">
        <Await data={loaded}>
          {({ columns, rows }) => (
            <Table
              rows={rows}
              columns={[
                { title: "Row", style: "number dim", cell: (row) => row.row },
                { title: "Offset", style: "number dim", cell: (row) => row.offset },
                ...columns.map(({ name, type, offset }, index) => ({
                  title: `${type} ${name}`,
                  style: "mono",
                  cell: (row: BufferRow) => (
                    <ValueCell
                      value={row.values[index] ?? null}
                      type={type}
                      link={
                        writerLink &&
                        ((scalar) =>
                          writerLink(row.offset + offset + (isPacked(type) ? scalar * 4 : 0)))
                      }
                    />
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
