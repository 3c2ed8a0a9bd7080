// Beside the debugger's listing: what the thread holds at a step, and what it leaves in the end.
import { useMemo } from "preact/hooks";
import { Empty, Section, Some, Table } from "../parts/panels";
import { adjust, linkTo, linkWith, type Route } from "../route";
import { placeSettings, valuesBefore, type Output, type Trace } from "./trace";
import { AccessText, NamedValues, Numbers } from "./values";

interface Props {
  route: Route;
  trace: Trace;
  /** The steps of the last move, which end where the thread now stands. */
  from: number;
  step: number;
  inSource: boolean;
}

function OutputRow({ output, event }: { output: Output; event: number }) {
  const { name, type, value, live, agrees, note } = output;
  if (output.kind === "output")
    return (
      <p>
        <b class="mono">{name}</b> <Numbers value={value ?? []} type={type} />
      </p>
    );
  return (
    <p>
      <AccessText access={output} event={event} />
      <br />
      {live ? (
        <span class={agrees ? "identical" : "differs"}>
          live <Numbers value={live} type={type} />
        </span>
      ) : (
        <span class="dim">{note}</span>
      )}
    </p>
  );
}

export function ThreadPanel({ route, trace, from, step, inSource }: Props) {
  const { event, command, steps, lanes } = trace;
  const known = useMemo(() => valuesBefore(trace, step), [trace, step]);
  const hasVariables = useMemo(
    () => steps.some(({ values }) => values.some((each) => each.variable)),
    [steps],
  );
  const shown = known.filter(({ variable }) => variable === (inSource && hasVariables));
  const watched =
    [...known, ...trace.inputs].find(({ name }) => name === route.text("watch")) ??
    shown[0] ??
    trace.inputs[0];
  const accesses = useMemo(
    () =>
      steps
        .slice(0, step)
        .flatMap(({ accesses }, index) => accesses.map((access) => ({ access, index })))
        .reverse(),
    [steps, step],
  );
  const onPick = (watch: string) => adjust({ watch });
  return (
    <aside class="side wide">
      <Section title={inSource && hasVariables ? "Variables" : "Registers"} note="the newest first">
        {shown.length ? (
          <NamedValues values={shown} isNew={(each) => each.step >= from} onPick={onPick} />
        ) : (
          <Empty>None yet.</Empty>
        )}
      </Section>
      <Section title="Accesses" note={accesses.length === 0 && "none yet"}>
        <Some items={accesses} count={8}>
          {({ access, index }) => (
            <p class="access" aria-current={index >= from}>
              <span class="dim">{access.access}</span> <AccessText access={access} event={event} />{" "}
              {access.resource !== null && access.access === "read" && (
                <a href={linkTo("why", { ...placeSettings(access), event, command })}>why</a>
              )}
            </p>
          )}
        </Some>
      </Section>
      {watched && lanes.length > 1 && (
        <Section title="Lanes" note={watched.name}>
          {watched.lanes ? (
            <Table
              rows={lanes.map((lane, index) => ({ lane, index }))}
              atOnce={8}
              isSelected={({ index }) => index === trace.lane}
              columns={[
                {
                  title: "Thread",
                  style: "mono",
                  cell: ({ lane: { thread, stage, instance, primitive } }) => {
                    const [x, y, z] = thread ?? [];
                    return (
                      <a href={linkWith({ x, y, z, instance, primitive, step: null })}>
                        {thread
                          ?.slice(
                            0,
                            stage === "ps" ? 2 : primitive === null && stage !== "vs" ? 3 : 1,
                          )
                          .join(", ")}
                      </a>
                    );
                  },
                },
                {
                  title: "Value",
                  cell: ({ index }) => {
                    const value = watched.lanes?.[index] ?? null;
                    return value === null ? (
                      <span class="dim">not active</span>
                    ) : (
                      <Numbers value={value} type={watched.type} />
                    );
                  },
                },
              ]}
            />
          ) : (
            <Empty>The other lanes' values are not kept this far.</Empty>
          )}
        </Section>
      )}
      <Section title="Outputs" note="at its end">
        <Some items={trace.outputs} count={12}>
          {(output) => <OutputRow output={output} event={event} />}
        </Some>
      </Section>
      <Section title="Inputs" note={trace.inputs.length === 0 && "none"}>
        {trace.inputs.length > 0 && <NamedValues values={trace.inputs} onPick={onPick} />}
      </Section>
    </aside>
  );
}
