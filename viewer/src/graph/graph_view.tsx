// The frame's steps in order, with an arrow from each to those that it feeds.
import { useRef, useState } from "preact/hooks";
import { select } from "../data/api";
import { groupBy, useCapture, type Capture } from "../data/capture";
import { useLoad } from "../data/load";
import { findingOf, isImage, passById, passName, resourceName } from "../data/lookup";
import { worst } from "../data/report";
import { countText } from "../data/text";
import { Thumbnail } from "../image/thumbnail";
import { copyLink, ResourceLink } from "../parts/links";
import { Await, Empty, VerdictBadge } from "../parts/panels";
import { linkTo } from "../route";
import { flowOf, usesSql, type Edge, type Step, type Use } from "./flow";

const rowHeight = 56;
const mostSteps = 2000;
const mostNames = 3;

function stepName(capture: Capture, step: Step): string {
  if (step.presents) return "Present";
  const pass = passById(capture, step.pass);
  if (pass) return passName(capture, pass);
  const holder = [...capture.markers.values()].findLast(
    (marker) => marker.first_event <= step.firstEvent && step.lastEvent <= marker.last_event,
  );
  return holder?.name || (step.pipeline === null ? "Copies" : "Compute");
}

function Names({ label, ids }: { label: string; ids: number[] }) {
  const list = useRef<HTMLDialogElement>(null);
  if (ids.length === 0) return <span />;
  return (
    <span>
      <span class="dim label">{label}</span>
      {ids.slice(0, mostNames).map((id, index) => [index > 0 && ", ", <ResourceLink id={id} />])}
      {ids.length > mostNames && (
        <>
          {" "}
          <button class="link" onClick={() => list.current?.showModal()}>
            and {ids.length - mostNames} more
          </button>
          <dialog
            ref={list}
            aria-label={`All that it ${label}`}
            onClick={() => list.current?.close()}
          >
            <h1>It {label}</h1>
            {ids.map((id) => (
              <p>
                <ResourceLink id={id} />
              </p>
            ))}
          </dialog>
        </>
      )}
    </span>
  );
}

function StepRow({ step, name, inputs }: { step: Step; name: string; inputs: Edge[] }) {
  const capture = useCapture();
  const pass = passById(capture, step.pass);
  const last = pass?.last_event ?? step.lastEvent;
  const copies = capture.copies.filter((copy) =>
    pass
      ? copy.pass === pass.id
      : copy.table === "checkpoint" && step.firstEvent <= copy.event && copy.event <= last,
  );
  const image = copies.find((copy) => isImage(copy) && copy.kind !== "input");
  const link = image ? copyLink(image) : linkTo("event", { event: step.firstEvent });
  const kind = pass
    ? countText(pass.draws, "draw")
    : step.presents
      ? "present"
      : step.pipeline === null
        ? "copies"
        : "compute";
  const hasGap = capture.gaps.some(
    ({ event }) => event !== null && step.firstEvent <= event && event <= last,
  );
  const read = new Set(inputs.flatMap((edge) => [...edge.reads]));
  return (
    <>
      <a href={link} tabIndex={-1} aria-hidden="true">
        {image ? <Thumbnail copy={image} /> : <span class="thumbnail blank">{kind}</span>}
      </a>
      <span class="lines">
        <a href={link}>
          <b>{name}</b>
        </a>
        <span class="dim">
          {kind} · {step.firstEvent === last ? last : `${step.firstEvent}–${last}`}
        </span>
      </span>
      <span class="lines">
        <Names label="reads" ids={[...read]} />
        <Names label="writes" ids={[...step.writes]} />
      </span>
      <span>
        {hasGap && <span class="badge gap">gap</span>}{" "}
        <VerdictBadge verdict={worst(copies.map((copy) => findingOf(capture, copy)?.verdict))} />
      </span>
    </>
  );
}

async function loadGraph(capture: Capture) {
  const flow = flowOf(await select<Use>(capture.file, usesSql));
  const steps = flow.steps.slice(0, mostSteps);
  const edges = flow.edges.filter((edge) => edge.to < mostSteps);
  const inputs = groupBy(edges, (edge) => edge.to);
  const names = steps.map((step) => stepName(capture, step));
  // Made once, so that pointing at a row draws none of them again.
  const rows = steps.map((step, index) => (
    <StepRow step={step} name={names[index] ?? ""} inputs={inputs.get(index) ?? []} />
  ));
  return { rows, names, edges, cut: flow.steps.length > mostSteps };
}

export function GraphView() {
  const capture = useCapture();
  const graph = useLoad(() => loadGraph(capture), [capture]);
  const [focus, setFocus] = useState<number>();
  return (
    <Await data={graph}>
      {({ rows, names, edges, cut }) => {
        if (rows.length === 0) return <Empty>This capture has no draw, dispatch or copy.</Empty>;
        const lanes = edges.reduce((most, edge) => Math.max(most, edge.lane + 1), 1);
        const laneWidth = Math.min(Math.max(320 / lanes, 5), 22);
        const width = lanes * laneWidth + 36;
        const touches = (edge: Edge) => edge.from === focus || edge.to === focus;
        const near = new Set(edges.filter(touches).flatMap((edge) => [edge.from, edge.to]));
        const arrow = (edge: Edge) => {
          const [top, bottom] = [
            (edge.from + 0.5) * rowHeight + 8,
            (edge.to + 0.5) * rowHeight - 8,
          ];
          const x = width - 24 - edge.lane * laneWidth;
          const what = [...edge.resources].map((id) => resourceName(capture, id)).join(", ");
          return (
            <g class={`edge${edge.reads.size ? "" : " over"}${touches(edge) ? " near" : ""}`}>
              <title>{`${names[edge.from]} → ${names[edge.to]}: ${what}`}</title>
              <path
                class="line"
                d={`M${width} ${top}H${x + 10}q-10 0 -10 10V${bottom - 10}q0 10 10 10H${width - 6}`}
              />
              <path class="head" d={`M${width} ${bottom}l-7 -4v8z`} />
            </g>
          );
        };
        return (
          <>
            <header class="heading">
              <h1>Which pass feeds which</h1>
              <span class="dim">
                A solid arrow is a read. A dashed one draws over the same target.
              </span>
            </header>
            {cut && <p class="notice">Only the first {countText(mostSteps, "step")} are shown.</p>}
            <div class="scroller">
              <div class="graph" onPointerLeave={() => setFocus(undefined)}>
                <svg width={width} height={rows.length * rowHeight} role="img" aria-label="Arrows">
                  {edges.toSorted((a, b) => +touches(a) - +touches(b)).map(arrow)}
                </svg>
                <ol>
                  {rows.map((row, index) => (
                    <li
                      style={{ height: rowHeight }}
                      onPointerEnter={() => setFocus(index)}
                      onFocusIn={() => setFocus(index)}
                    >
                      <div class={near.has(index) ? "near" : undefined}>{row}</div>
                    </li>
                  ))}
                </ol>
              </div>
            </div>
          </>
        );
      }}
    </Await>
  );
}
