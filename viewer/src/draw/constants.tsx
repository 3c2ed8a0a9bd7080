// A draw's constant buffers and root constants.
import { useState } from "preact/hooks";
import { groupBy } from "../data/capture";
import { floatText } from "../data/text";
import { ResourceLink } from "../parts/links";
import { Empty, Section, Table, Unknown } from "../parts/panels";
import { registerText, statusText, type Binding, type Draw } from "./draw";
import { ValueCell } from "./value_cell";

function Words({ words }: { words: (number | null)[] }) {
  const show = (text: (word: number) => string) => (row: { word: number | null }) =>
    row.word === null ? <span class="dim">not captured</span> : text(row.word);
  const asFloat = (word: number) => new Float32Array(Uint32Array.of(word).buffer)[0] as number;
  return (
    <Table
      rows={words.map((word, index) => ({ word, offset: 4 * index }))}
      columns={[
        { title: "Offset", style: "number dim", cell: (row) => row.offset },
        { title: "Word", style: "mono", cell: show((word) => word.toString(16).padStart(8, "0")) },
        { title: "As float", style: "number", cell: show((word) => floatText(asFloat(word))) },
        { title: "As int", style: "number", cell: show((word) => String(word | 0)) },
      ]}
    />
  );
}

function Block({ event, stages, filter }: { event: number; stages: Binding[]; filter: string }) {
  const binding = stages[0] as Binding;
  const values = binding.values?.filter((value) => value.name.toLowerCase().includes(filter));
  if (filter && !values?.length) return null;
  const place =
    binding.kind === "constants" ? (
      "root constants"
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
      {binding.before?.missing && <Unknown what="Some of it" reason={binding.before.reason} />}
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
            ]}
          />
        </div>
      ) : (
        <Words words={binding.words ?? []} />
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
  return (
    <>
      <input
        class="filter"
        type="search"
        aria-label="Filter constants"
        placeholder="Filter by name"
        value={filter}
        onInput={(event) => setFilter((lastFilter = event.currentTarget.value))}
      />
      {[...blocks.values()].map((stages) => (
        <Block event={draw.event} stages={stages} filter={filter.trim().toLowerCase()} />
      ))}
    </>
  );
}
