// A draw's root signature, with what is bound through each parameter.
import { ResourceLink } from "../parts/links";
import { Empty, Section, Table } from "../parts/panels";
import { StateList } from "../parts/state_list";
import { registerText, type Draw } from "./draw";

export function RootSignature({ draw }: { draw: Draw }) {
  const layout = draw.root_layout;
  if (!layout) return <Empty>The capture holds no root signature for it.</Empty>;
  const bound = (parameter: number) => {
    const bindings = draw.bindings.filter((each) => each.parameter === parameter);
    const distinct = new Map(bindings.map((each) => [registerText(each), each]));
    if (distinct.size === 0) return <span class="dim">no shader of this draw</span>;
    return [...distinct].map(([place, { name, resource }]) => (
      <div>
        <span class="mono">
          {place} {name}
        </span>{" "}
        {resource !== null && <ResourceLink id={resource} at={draw.event} />}
      </div>
    ));
  };
  return (
    <>
      <Section title={`Root signature ${draw.root_signature}`} note={layout.flags}>
        <div class="constants">
          <Table
            rows={layout.parameters.map((each, index) => ({ ...each, index }))}
            columns={[
              {
                title: "Parameter",
                cell: (row) =>
                  `${row.index}: ${row.type}${row.type === "constants" ? `, ${row.words} words` : ""}`,
              },
              { title: "Seen by", style: "dim", cell: (row) => row.visibility },
              {
                title: "Registers",
                style: "mono",
                cell: (row) =>
                  row.ranges.map((range) => (
                    <div>
                      {registerText(range)}
                      {row.type === "table" && <span class="dim"> at {range.offset}</span>}
                    </div>
                  )),
              },
              { title: "Used as", cell: (row) => bound(row.index) },
            ]}
          />
        </div>
      </Section>
      <div class="cards">
        {layout.static_samplers.map(({ detail, ...place }, index) => (
          <Section title={`Static sampler ${index}`}>
            <StateList state={{ ...place, ...detail }} />
          </Section>
        ))}
      </div>
    </>
  );
}
