// A draw's constant buffers and root constants.
import { useState } from "preact/hooks";
import { groupBy } from "../data/capture";
import { floatText } from "../data/text";
import { ResourceLink } from "../parts/links";
import { Empty, Section, Table, Unknown } from "../parts/panels";
import { Doubts, SourceBadge } from "../parts/runtime";
import { linkWith } from "../route";
import { registerText, statusText, type Binding, type Draw } from "./draw";
import { ValueCell } from "./value_cell";

// Nothing tells a word's type. Bits that make no ordinary float are most likely an integer.
export function wordValue(word: number): { type: "float" | "int"; text: string } {
  const real = new Float32Array(Uint32Array.of(word).buffer)[0] as number;
  const isOrdinary = real === 0 || Math.abs(real) >= 2 ** -126;
  return isOrdinary
    ? { type: "float", text: floatText(real) }
    : { type: "int", text: String(word | 0) };
}

/** A row for each register, as disassembly names them. */
function Words({ binding }: { binding: Binding }) {
  const all = binding.words ?? [];
  const rows = Array.from({ length: Math.ceil(all.length / 4) }, (_, index) => ({
    index,
    words: all.slice(4 * index, 4 * index + 4),
  }));
  type Row = (typeof rows)[number];
  const part =
    (at: number) =>
    ({ words }: Row) => {
      const word = words[at];
      if (typeof word !== "number") return word === null && <span class="dim">not captured</span>;
      const { type, text } = wordValue(word);
      return [
        text,
        type === "int" && (
          <span class="dim" title="These bits make no ordinary float">
            i
          </span>
        ),
      ];
    };
  return (
    <Table
      rows={rows}
      columns={[
        { title: "Register", style: "mono dim", cell: (row) => `cb${binding.slot}[${row.index}]` },
        ...[..."xyzw"].map((title, at) => ({ title, style: "number", cell: part(at) })),
        {
          title: "Bits",
          style: "mono dim",
          cell: (row) =>
            row.words.map((word) => word?.toString(16).padStart(8, "0") ?? "?".repeat(8)).join(" "),
        },
        {
          title: "",
          cell: (row) => (
            <a href={linkWith({ tab: "edit", constant: wordsName(binding, row.index) })}>edit</a>
          ),
        },
      ]}
    />
  );
}

export const wordsName = (binding: Binding, row: number) => `${registerText(binding)} [${row}]`;

/** All of them if the filter finds the buffer itself. */
function valuesOf(binding: Binding, filter: string) {
  const isNamed = `${binding.name ?? ""} ${registerText(binding)}`.toLowerCase().includes(filter);
  const values = binding.values?.filter(
    (value) => isNamed || value.name.toLowerCase().includes(filter),
  );
  return { values, matches: isNamed || Boolean(values?.length) };
}

function Block({ event, stages, filter }: { event: number; stages: Binding[]; filter: string }) {
  const binding = stages[0] as Binding;
  const { values } = valuesOf(binding, filter);
  const place =
    binding.kind === "constants" ? (
      binding.set === undefined ? (
        "root constants"
      ) : (
        "in no buffer"
      )
    ) : binding.resource === null ? (
      statusText(binding)
    ) : (
      <>
        <ResourceLink id={binding.resource} at={event} /> at {binding.start}
      </>
    );
  return (
    <Section
      title={binding.name || registerText(binding)}
      note={
        <>
          {registerText(binding)} · {stages.map((each) => each.stage).join(", ")} · {place}
        </>
      }
    >
      {binding.replay
        ? [<SourceBadge replay={binding.replay} />, <Doubts replay={binding.replay} />]
        : binding.before?.missing && <Unknown what="Some of it" reason={binding.before.reason} />}
      {Object.hasOwn(Object(binding.detail), "unsized") && !values && (
        <p class="notice">Its shader gives no size, so it may go on past these bytes.</p>
      )}
      {binding.kind !== "constants" && binding.resource === null ? null : values ? (
        <div class="constants">
          <Table
            rows={values}
            columns={[
              { title: "Name", style: "mono", cell: (row) => row.name },
              { title: "Type", style: "mono dim", cell: (row) => row.type },
              { title: "Offset", style: "number dim", cell: (row) => row.offset },
              { title: "Value", style: "mono", cell: (row) => <ValueCell {...row} /> },
              {
                title: "",
                cell: (row) => (
                  <a href={linkWith({ tab: "edit", constant: `${binding.name}.${row.name}` })}>
                    edit
                  </a>
                ),
              },
            ]}
          />
        </div>
      ) : (
        <Words binding={binding} />
      )}
    </Section>
  );
}

// It outlasts the view, which is made anew for each draw.
let lastFilter = "";

export function Constants({ draw }: { draw: Draw }) {
  const [filter, setFilter] = useState(lastFilter);
  // Stages that see the same values share a table.
  const blocks = groupBy(
    draw.bindings.filter(
      (binding) => binding.kind === "constant_buffer" || binding.kind === "constants",
    ),
    (binding) => JSON.stringify({ ...binding, stage: null }),
  );
  if (blocks.size === 0) return <Empty>Its shaders declare no constants.</Empty>;
  const words = filter.trim().toLowerCase();
  const matching = [...blocks.values()].filter(
    ([binding]) => binding && valuesOf(binding, words).matches,
  );
  return (
    <>
      {" "}
      <input
        class="filter"
        type="search"
        aria-label="Filter constants"
        placeholder="Filter by name"
        value={filter}
        onInput={(event) => setFilter((lastFilter = event.currentTarget.value))}
      />
      {matching.length === 0 && <Empty>No constant or buffer has that name.</Empty>}{" "}
      {matching.map((stages) => (
        <Block event={draw.event} stages={stages} filter={words} />
      ))}
    </>
  );
}
