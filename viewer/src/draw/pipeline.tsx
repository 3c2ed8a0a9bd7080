// A draw's shaders and fixed state.
import { PassLink, ShaderLink } from "../parts/links";
import { Facts, Section, Table } from "../parts/panels";
import { StateList } from "../parts/state_list";
import { shadersInOrder, stageName, type Draw } from "./draw";
import { Exports } from "./records";

const isGroup = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" &&
  value !== null &&
  Object.keys(value).length > 2 &&
  !Array.isArray(value);

/** Without independent blending, only the first target's state counts. */
function withoutUnusedTargets(state: Record<string, unknown>): Record<string, unknown> {
  const { RenderTarget: targets, IndependentBlendEnable: independent } = state;
  return Array.isArray(targets) && !independent
    ? { ...state, RenderTarget: targets.slice(0, 1) }
    : state;
}

export function Pipeline({ draw }: { draw: Draw }) {
  const state = Object.entries(draw.pipeline_state ?? {}).filter(
    ([, value]) => !isGroup(value) || value.NumEntries !== 0, // Stream output that is off.
  );
  const loose = Object.fromEntries(state.filter(([, value]) => !isGroup(value)));
  return (
    <div class="cards">
      <Section title="Pipeline" note={draw.pipeline === null ? "none is set" : draw.pipeline_name}>
        <Facts
          rows={[
            ...shadersInOrder(draw).map(({ stage, hash }): [string, preact.VNode] => [
              `${stageName(stage)} shader`,
              <ShaderLink hash={hash} />,
            ]),
            ...(draw.pass === null
              ? []
              : [["Pass", <PassLink id={draw.pass} />] as [string, preact.VNode]]),
          ]}
        />
        <StateList state={{ ...(draw.topology && { Topology: draw.topology }), ...loose }} />
      </Section>
      <Exports draw={draw} />
      {Boolean(draw.input_layout?.length) && (
        <Section title="Input layout">
          <Table
            rows={draw.input_layout ?? []}
            columns={[
              {
                title: "Semantic",
                style: "mono",
                cell: (row) => `${row.semantic}${row.index || ""}`,
              },
              { title: "Format", style: "mono", cell: (row) => row.format },
              {
                title: "Slot",
                style: "number",
                cell: (row) => `${row.slot}${row.per_instance ? " (instance)" : ""}`,
              },
              { title: "Offset", style: "number", cell: (row) => row.offset },
            ]}
          />
        </Section>
      )}
      {draw.state && (
        <Section title="Set on the list">
          <StateList state={draw.state} />
        </Section>
      )}
      {state.map(
        ([name, value]) =>
          isGroup(value) && (
            <Section title={name.replace(/(?<=[a-z])(?=[A-Z])/g, " ")}>
              <StateList state={withoutUnusedTargets(value)} />
            </Section>
          ),
      )}
    </div>
  );
}
