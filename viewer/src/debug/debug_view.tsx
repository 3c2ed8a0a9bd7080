// Steps through one thread, forwards and back. The whole run is loaded once.
import { useEffect, useMemo } from "preact/hooks";
import { askJson } from "../data/api";
import { useCapture } from "../data/capture";
import { useLoad } from "../data/load";
import { IndexField, Menu, Segments } from "../parts/controls";
import { useKeys } from "../parts/keys";
import { EventLink, ShaderLink } from "../parts/links";
import { Await, Unknown } from "../parts/panels";
import { Doubts, SourceBadge } from "../parts/runtime";
import { adjust, linkTo, queryString, replace, type Route } from "../route";
import { Listing } from "./listing";
import { ThreadPanel } from "./thread_panel";
import { debugLink, stopOf, stopsOf, threadText, type Trace } from "./trace";
import { useWhy } from "./why_view";

function Stepper({ route, trace }: { route: Route; trace: Trace }) {
  const { steps, files, first_nan: nan } = trace;
  const hasSource = files.length > 0 && steps.some(({ line }) => line !== null);
  const inSource = hasSource && route.text("show") !== "instructions";
  const stops = useMemo(() => [...stopsOf(trace, inSource), trace.steps.length], [trace, inSource]);
  const stopAt = (index: number) => {
    const each = steps[index];
    return each && stopOf(each, each.instruction, inSource);
  };
  const wanted = route.number("instruction");
  const asked =
    route.number("step") ??
    Math.max(
      steps.findLastIndex(({ instruction }) => instruction === wanted),
      0,
    );
  const step = Math.min(Math.max(asked, 0), steps.length);
  const earlier = stops.findLast((stop) => stop < step);
  const later = stops.find((stop) => stop > step);
  const located = steps.slice(step).find(({ line }) => !inSource || line !== null);
  const breakpoints = route.text("breaks")?.split(",").filter(Boolean) ?? [];
  const breaks = (stop: number) => breakpoints.includes(stopAt(stop) ?? "");
  const reached = useMemo(
    () => new Set(steps.map((each) => stopOf(each, each.instruction, inSource))),
    [steps, inSource],
  );
  const file =
    route.number("source") ??
    located?.file ??
    steps.findLast(({ line }) => line !== null)?.file ??
    0;
  const lines = useMemo(
    () =>
      inSource
        ? (files[file]?.text ?? "")
            .split(/\r?\n/)
            .map((text, index) => ({ stop: `${file}:${index + 1}`, number: index + 1, text }))
        : trace.instructions.map(({ text }, number) => ({ stop: `${number}`, number, text })),
    [trace, files, file, inSource],
  );

  const moves: [key: string, name: string, title: string, to: number | undefined][] = [
    [
      "u",
      "Run back",
      "To the last breakpoint, or the start",
      earlier === undefined
        ? undefined
        : (stops.findLast((stop) => stop < step && breaks(stop)) ?? 0),
    ],
    ["p", "Back", "One step back", earlier],
    ["n", "Step", "One step on", later],
    [
      "c",
      "Run",
      "To the next breakpoint, or the end",
      later && (stops.find((stop) => stop > step && breaks(stop)) ?? steps.length),
    ],
    ["!", "First NaN", "To the step that gives the first NaN", nan ?? undefined],
  ];
  const moveTo = (to?: number) => to !== undefined && adjust({ step: to, source: null });
  useKeys(Object.fromEntries(moves.map(([key, , , to]) => [key, () => moveTo(to)])));
  const toggle = (stop: string) =>
    adjust({
      breaks:
        (breakpoints.includes(stop)
          ? breakpoints.filter((each) => each !== stop)
          : [...breakpoints, stop]
        ).join() || null,
    });
  const fragment = ({
    primitive,
    instance,
  }: {
    primitive: number | null;
    instance: number | null;
  }) => `${primitive},${instance}`;
  return (
    <>
      <div class="toolbar">
        <span class="segments" role="group" aria-label="Moves">
          {moves.map(([key, name, title, to]) => (
            <button
              disabled={to === undefined}
              title={`${title} (${key.toUpperCase()})`}
              onClick={() => moveTo(to)}
            >
              {name}
            </button>
          ))}
        </span>
        <IndexField
          label="Step"
          value={String(step)}
          count={steps.length + 1}
          onChange={(to) => moveTo(to ?? 0)}
        />
        <span class="dim">
          of {trace.total_steps.toLocaleString("en")}
          {trace.total_steps > steps.length && `; ${steps.length.toLocaleString("en")} are kept`}
        </span>
        {hasSource && (
          <Segments
            label="Code"
            value={inSource}
            options={[
              [true, "Source"],
              [false, "Instructions"],
            ]}
            onChange={(source) => adjust({ step, show: source ? null : "instructions" })}
          />
        )}
        {inSource && files.length > 1 && (
          <Menu
            label="File"
            value={file}
            options={files.map(({ name }, index) => [index, name])}
            onChange={(source) => adjust({ source })}
          />
        )}
        {trace.fragments.length > 1 && (
          <Menu
            label="Fragment"
            value={fragment(trace)}
            options={trace.fragments
              .slice(0, 1000)
              .map((each) => [
                fragment(each),
                `Primitive ${each.primitive}${each.instance ? ` of instance ${each.instance}` : ""}: ${each.result}`,
              ])}
            onChange={(chosen) =>
              adjust({
                primitive: chosen.split(",")[0],
                instance: chosen.split(",")[1],
                step: null,
              })
            }
          />
        )}
      </div>
      {step === nan && (
        <p class="notice bad" role="status">
          <b>This step gives the first NaN:</b> <span class="mono">{steps[step]?.text}</span>
        </p>
      )}
      <div class="columns stacks">
        <div class="scroller">
          <Listing
            label={inSource ? "Source" : "Instructions"}
            lines={lines}
            current={located && stopOf(located, located.instruction, inSource)}
            reached={reached}
            breakpoints={breakpoints}
            onToggle={toggle}
          />
        </div>
        <ThreadPanel
          route={route}
          trace={trace}
          from={earlier ?? step}
          step={step}
          inSource={inSource}
        />
      </div>
    </>
  );
}

function ThreadView({ route }: { route: Route }) {
  const { file } = useCapture();
  const names = [
    "event",
    "command",
    "stage",
    "x",
    "y",
    "z",
    "instance",
    "primitive",
    "sample",
    "resource",
    "mip",
    "slice",
    "plane",
  ];
  const query = queryString(Object.fromEntries(names.map((name) => [name, route.text(name)])));
  const loaded = useLoad(
    (signal) =>
      askJson<Trace>(
        "debug",
        { file, redo: 1, lanes: 1, ...Object.fromEntries(new URLSearchParams(query)) },
        { signal },
      ),
    [file, query],
  );
  return (
    <Await data={loaded}>
      {(trace) =>
        trace.source === "unknown" ? (
          <Unknown what="That thread's run" reason={trace.note} />
        ) : (
          <>
            <header class="heading">
              <h1 class="sentence">{threadText(trace)}</h1>
              <span class="dim">
                in event <EventLink id={trace.event} command={trace.command} /> · shader{" "}
                <ShaderLink hash={trace.shader} />
                {trace.result && ` · ${trace.result}`}
              </span>
              <SourceBadge replay={trace.replay} />
              {trace.ended && <span class="dim">{trace.note}</span>}
            </header>
            {!trace.ended && <Unknown what="Its end" reason={trace.note} />}
            <Doubts replay={trace.replay} />
            <Stepper route={route} trace={trace} />
          </>
        )
      }
    </Await>
  );
}

/** Goes on to the thread that wrote a place, or else to what did. */
function WriterView({ route }: { route: Route }) {
  const loaded = useWhy(route, 0);
  useEffect(() => {
    const why = loaded.value;
    if (why)
      replace(
        why.thread && why.shader
          ? debugLink(why, why, { instruction: why.instruction })
          : linkTo("why", route.settings),
      );
  }, [loaded.value, route]);
  return <Await data={loaded}>{() => null}</Await>;
}

export function DebugView({ route }: { route: Route }) {
  return route.text("stage") ? <ThreadView route={route} /> : <WriterView route={route} />;
}
