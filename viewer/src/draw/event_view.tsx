// One event: its arguments and results and, for a draw or dispatch, all that it uses.
import { askJson, select } from "../data/api";
import { isVulkan, useCapture } from "../data/capture";
import { useLoad } from "../data/load";
import { findingOf, markerPath, partText } from "../data/lookup";
import { findingText } from "../data/report";
import { useRedo } from "../data/runtime";
import { timeOfEvent, timeText } from "../data/times";
import { EditView } from "../edit/edit_view";
import { MeshView } from "../mesh/mesh_view";
import { IndexField, Segments } from "../parts/controls";
import { CopyLink, ResourceLink, ShaderLink } from "../parts/links";
import { Await, Empty, GapNotices, Section, Table, VerdictBadge } from "../parts/panels";
import { StateList } from "../parts/state_list";
import { adjust, linkWith, type Route, type Settings } from "../route";
import { Bindings } from "./bindings";
import { Constants } from "./constants";
import { bindingPlace, shadersInOrder, stageName, type Draw } from "./draw";

import { Pipeline } from "./pipeline";
import { Commands, ShaderRecords } from "./records";
import { RootSignature } from "./root_signature";
import { ShaderText } from "./shader_text";
import { Slots } from "./slots";

interface EventRow {
  id: number;
  call: string;
  arguments: string;
  marker: number | null;
  is_draw: number;
}

async function loadEvent(
  file: number,
  id: number,
  settings: Settings,
  signal: AbortSignal,
): Promise<EventRow & { draw?: Draw }> {
  const [event] = await select<EventRow>(
    file,
    `SELECT *, EXISTS (SELECT 1 FROM draws WHERE event = ${id}) AS is_draw FROM events WHERE id = ${id}`,
  );
  if (!event) throw new Error(`this capture has no event ${id}; choose one in the tree`);
  return {
    ...event,
    draw: event.is_draw
      ? await askJson<Draw>("draw", { file, event: id, ...settings }, { signal })
      : undefined,
  };
}

function Call({ event }: { event: EventRow }) {
  const capture = useCapture();
  const checkpoints = capture.copies.filter(
    (copy) => copy.table === "checkpoint" && (copy.event === event.id || copy.writer === event.id),
  );
  // Addresses, handles and markers mean little as they stand.
  const isRaw = /"0x|"Metadata"/.test(event.arguments);
  const words = useLoad(
    () =>
      isRaw
        ? askJson<Record<number, string>>("arguments", {
            file: capture.file,
            from: event.id,
            to: event.id,
          })
        : undefined,
    [capture, event, isRaw],
  ).value;
  return (
    <>
      {" "}
      <Section title="Arguments">
        {" "}
        {words && <p class="mono worded">{words[event.id]}</p>}
        <StateList state={JSON.parse(event.arguments) as object} at={event.id} />
      </Section>
      {checkpoints.length > 0 && (
        <Section title="Checkpoints">
          <Table
            rows={checkpoints}
            columns={[
              { title: "Bytes", cell: (copy) => <CopyLink copy={copy} /> },
              { title: "Kind", cell: (copy) => copy.kind + (copy.deferred ? ", deferred" : "") },
              {
                title: "Resource",
                cell: (copy) => [
                  <ResourceLink id={copy.resource} at={event.id} />,
                  " ",
                  partText(capture, copy),
                ],
              },
              {
                title: capture.report ? "Replay" : "",
                style: "wrap",
                cell: (copy) => {
                  const finding = findingOf(capture, copy);
                  return (
                    finding && [
                      <VerdictBadge verdict={finding.verdict} />,
                      " ",
                      findingText(finding),
                    ]
                  );
                },
              },
            ]}
          />
        </Section>
      )}
    </>
  );
}

function Shaders({ route, draw }: { route: Route; draw: Draw }) {
  const shaders = shadersInOrder(draw);
  // A state object may have several shaders of one stage.
  const choices = shaders.map(({ stage, hash }) => {
    const alone = shaders.filter((other) => other.stage === stage).length === 1;
    const digits = alone ? "" : ` ${hash.slice(0, 6)}`;
    return { hash, stage: alone ? stage : hash, name: stageName(stage) + digits };
  });
  const shader = choices.find((each) => each.stage === route.text("stage")) ?? choices.at(-1);
  if (!shader) return <Empty>No shader is set.</Empty>;
  return (
    <>
      <div class="toolbar">
        <Segments
          label="Stage"
          value={shader.stage}
          options={choices.map(({ stage, name }) => [stage, name])}
          onChange={(stage) => adjust({ stage })}
        />
        <ShaderLink hash={shader.hash} />
      </div>
      <div class="scroller">
        <ShaderText hash={shader.hash} />
      </div>
    </>
  );
}

function Tabs({ route, event, draw }: { route: Route; event: EventRow; draw: Draw }) {
  const page = (content: preact.ComponentChildren) => <div class="scroller page">{content}</div>;
  const capture = useCapture();
  const array = route.text("array");
  const tabs: Record<string, () => preact.ComponentChildren> = {
    Bindings: () =>
      page([
        array && (
          <Section
            title={`Slots of ${draw.bindings.find((each) => each.descriptor_heap !== null && bindingPlace(each) === array)?.name || array}`}
            note={<a href={linkWith({ array: null, first: null })}>Back to the bindings</a>}
          >
            <Slots route={route} array={array} event={draw.event} />
          </Section>
        ),
        !array && [<Bindings draw={draw} />, <Call event={event} />],
      ]),
    ...(draw.indirect && { Commands: () => page(<Commands route={route} draw={draw} />) }),
    ...(draw.shader_record_count > 0 && { Records: () => page(<ShaderRecords draw={draw} />) }),
    Constants: () => page(<Constants draw={draw} />),
    Pipeline: () => page(<Pipeline draw={draw} />),
    ...(!isVulkan(capture) && { Root: () => page(<RootSignature draw={draw} />) }),
    Shaders: () => <Shaders route={route} draw={draw} />,
    ...(draw.kind === "draw" && { Mesh: () => <MeshView route={route} draw={draw} /> }),
    Edit: () => page(<EditView route={route} draw={draw} />),
  };
  const names = Object.keys(tabs);
  const current = names.find((name) => name.toLowerCase() === route.text("tab")) ?? "Bindings";
  return (
    <>
      <nav class="tabs" aria-label="Parts of the draw">
        {names.map((name) => (
          <a
            href={linkWith({ tab: name.toLowerCase(), array: null, first: null })}
            aria-current={name === current}
          >
            {name}
          </a>
        ))}
      </nav>
      <div class="pane" key={current}>
        {tabs[current]?.()}
      </div>
    </>
  );
}

export function EventView({ route }: { route: Route }) {
  const capture = useCapture();
  const id = route.number("event") ?? capture.passes[0]?.first_event ?? 1;
  const command = route.number("command");
  const redo = useRedo();
  const loaded = useLoad(
    (signal) => loadEvent(capture.file, id, { command, redo }, signal),
    [capture, id, command, redo],
  );
  const time = capture.times && timeOfEvent(capture.times, id);
  return (
    <Await data={loaded}>
      {(event) => (
        <>
          <header class="heading">
            <h1>
              <span class="dim">{event.id}</span> {event.call}
            </h1>
            <span class="dim">
              {markerPath(capture, event.marker)
                .map((marker) => marker.name)
                .join(" › ")}{" "}
            </span>
            {time && (
              <span class="badge" title={time.origin}>
                {timeText(time.microseconds)}
              </span>
            )}
            {Boolean(event.draw?.commands) && (
              <IndexField
                label="Command"
                placeholder="all"
                value={String(command ?? "")}
                count={event.draw?.commands ?? 0}
                onChange={(command) => adjust({ command })}
              />
            )}
          </header>
          <GapNotices gaps={capture.gapsOfEvent.get(event.id)} />
          {event.draw ? (
            <Tabs route={route} event={event} draw={event.draw} />
          ) : (
            <div class="scroller page">
              <Call event={event} />
            </div>
          )}
        </>
      )}
    </Await>
  );
}
