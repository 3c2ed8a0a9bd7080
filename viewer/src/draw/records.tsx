// What a draw takes from records: its indirect commands and its shader tables.
import { askJson } from "../data/api";
import { useCapture } from "../data/capture";
import { useLoad } from "../data/load";
import { Pager } from "../parts/controls";
import { EventLink, ResourceLink } from "../parts/links";
import { Empty, Failure, Section, Table } from "../parts/panels";
import { adjust, linkTo, type Route } from "../route";
import type { Command, Draw, RecordArgument } from "./draw";

function workText(command: Command): string {
  const { call, vertices, instances } = command;
  if (vertices === null) {
    const grid = [command.groups_x, command.groups_y, command.groups_z].join("×");
    return `${grid} ${call === "DispatchRays" ? "rays" : "groups"}`;
  }
  const each = `${vertices} ${call.includes("Indexed") ? "indices" : "vertices"}`;
  return instances === 1 ? each : `${each} × ${instances}`;
}

const startText = (command: Command) =>
  (["index", "vertex", "instance"] as const)
    .filter((name) => command[`first_${name}`])
    .map((name) => `${name} ${command[`first_${name}`]}`)
    .join(", ");

const spaced = (kind: string) => kind.replaceAll("_", " ");

const shownText = (shown: number, count: number) =>
  shown < count && `${shown.toLocaleString("en")} of ${count.toLocaleString("en")}; SQL has all`;

function Argument({ event, argument }: { event: number; argument: RecordArgument }) {
  const { kind, parameter, slot, first, words, descriptor, resource, start } = argument;
  const value = () => {
    if (words) return words.join(", ") + (first ? ` from word ${first}` : "");
    if (typeof descriptor === "number") return `descriptor ${descriptor}`;
    if (!resource) return <span class="dim">nothing</span>;
    return (
      <>
        <ResourceLink id={resource} at={event} />{" "}
        <a href={linkTo("buffer", { resource, event, offset: start })}>at {start}</a>
      </>
    );
  };
  return (
    <div>
      <span class="dim">
        {parameter !== undefined && `root ${parameter} `}
        {spaced(kind)}
        {slot !== undefined && ` ${slot}`}
      </span>{" "}
      {value()}
    </div>
  );
}

const argumentsOf = (draw: Draw) => (row: { sets: RecordArgument[] }) =>
  row.sets.map((argument) => <Argument event={draw.event} argument={argument} />);

const pageCommands = 200;

export function Commands({ route, draw }: { route: Route; draw: Draw }) {
  const { file } = useCapture();
  const first = route.number("first") ?? 0;
  const page = useLoad(
    () => askJson<Command[]>("commands", { file, event: draw.event, first }),
    [file, draw, first],
  );
  if (draw.commands === null) return <Empty>Its records were not captured.</Empty>;
  if (draw.commands === 0) return <Empty>No command ran.</Empty>;
  return (
    <Section
      title="Commands"
      note={
        draw.commands > pageCommands && (
          <Pager
            first={first}
            size={pageCommands}
            total={draw.commands}
            onChange={(first) => adjust({ first })}
          />
        )
      }
    >
      {page.error && <Failure message={page.error} />}
      <Table
        rows={page.value?.slice(0, pageCommands) ?? []}
        isSelected={(row) => row.number === draw.command}
        columns={[
          {
            title: "Number",
            style: "number",
            cell: (row) => (
              <EventLink id={draw.event} command={row.number}>
                {row.number}
              </EventLink>
            ),
          },
          { title: "Call", cell: (row) => row.call },
          { title: "Work", cell: workText },
          { title: "From", style: "dim", cell: startText },
          { title: "Sets", cell: argumentsOf(draw) },
        ]}
      />
    </Section>
  );
}

export function ShaderRecords({ draw }: { draw: Draw }) {
  const records = draw.shader_records;
  return (
    <Section title="Shader records" note={shownText(records.length, draw.shader_record_count)}>
      <Table
        rows={records}
        columns={[
          { title: draw.indirect ? "Command" : "", style: "dim", cell: (row) => row.command },
          { title: "Table", cell: (row) => spaced(row.kind) },
          { title: "Index", style: "number", cell: (row) => row.number },
          { title: "Export", style: "mono", cell: (row) => row.export },
          { title: "Local arguments", cell: argumentsOf(draw) },
        ]}
      />
    </Section>
  );
}

export function Exports({ draw }: { draw: Draw }) {
  if (draw.exports.length === 0) return null;
  return (
    <Section title="Exports" note={draw.program && `it runs ${draw.program}`}>
      <Table
        rows={draw.exports}
        columns={[
          { title: "Name", style: "mono", cell: (row) => row.name },
          { title: "Kind", cell: (row) => spaced(row.kind) },
          { title: "Shaders", style: "mono", cell: (row) => row.imports.join(", ") },
        ]}
      />
    </Section>
  );
}
