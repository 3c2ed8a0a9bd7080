// One image with all that is known of it.
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { select } from "../data/api";
import { useCapture, type Capture, type Copy } from "../data/capture";
import { askHeld, copyOfOrigin, eventOf, sliceOf, type Moment } from "../data/held";
import { useLoad } from "../data/load";
import * as lookup from "../data/lookup";
import { findingText } from "../data/report";
import { useRedo } from "../data/runtime";
import { countText } from "../data/text";
import { IndexField, Segments } from "../parts/controls";
import { useKeys } from "../parts/keys";
import { copyLink, ResourceLink } from "../parts/links";
import { Await, Failure, GapNotices, VerdictBadge } from "../parts/panels";
import { AllowRuntime, Doubts, SourceBadge } from "../parts/runtime";
import { adjust, type Route } from "../route";
import { useCamera } from "./camera";
import { Histogram } from "./histogram";
import { ImageCanvas } from "./image_canvas";
import { loadOverlay, markText, overlayKinds } from "./overlay";
import { OverlayControls } from "./overlay_controls";
import { PassPanel } from "./pass_panel";
import { PixelHistory } from "./pixel_history";
import { Readout } from "./readout";
import { useShownImage, type Shot } from "./shown_image";
import { FormatMenu, partOfRoute, SampleMenu } from "./subresource_menus";
import type { Point } from "./texels";
import { toneOfRoute } from "./tone";
import { ToneControls } from "./tone_controls";
import { Upstream } from "./upstream";

export function gapsOf(capture: Capture, copy: Copy) {
  const from = lookup.passById(capture, copy.pass)?.first_event ?? copy.writer ?? copy.event;
  return capture.gaps.filter(({ event, resource }) =>
    event === null ? resource === copy.resource : from <= event && event <= copy.event,
  );
}

/** Any other copy only looks at what is there. */
const showsWork = (copy: Copy) => ["target", "output", "transfer"].includes(copy.kind);

/** Says so if the image on show is not the one that the chosen event left. */
function OtherMoment({ copy, z, event, command }: Shot & { event: number; command?: number }) {
  const capture = useCapture();
  const left = useLoad(
    () => askHeld(capture.file, sliceOf(copy, z), { after: event, command }),
    [capture, copy, z, event, command],
  ).value;
  const own = copyOfOrigin(capture, copy.resource, left);
  if (!left || own === copy) return null;
  const pass = lookup.passById(capture, copy.pass);
  return (
    <div class="notice" role="status">
      <b>This is not the image as event {event} left it,</b> but{" "}
      {pass ? "at the end of a pass, " : ""}
      {copy.table === "contents" ? "at" : "after"} event {copy.event}.{" "}
      {own ? (
        <a href={copyLink(own, { event, z: left.z })}>Show that one</a>
      ) : (
        [`That one is unknown: ${left.reason}.`, <AllowRuntime purpose="see it" />]
      )}
    </div>
  );
}

/** The event, if it is a draw of the pass that left the copy. */
function useDrawOf(copy: Copy, event?: number) {
  const { file } = useCapture();
  return useLoad(async () => {
    if (event === undefined || copy.pass === null) return undefined;
    const sql = `SELECT event, indirect, commands FROM draws WHERE event = ${event} AND pass = ${copy.pass}`;
    return (
      await select<{ event: number; indirect: number; commands: number | null }>(file, sql)
    )[0];
  }, [file, copy, event]);
}

interface Props extends Shot {
  route: Route;
  format?: string | null;
  /** Set if the address asks for the image at a moment, and not for a copy. */
  at?: Moment;
  menus: ComponentChildren;
}

export function ImagePane({ route, copy, z, format, at, menus }: Props) {
  const capture = useCapture();
  const redo = useRedo();
  const [hover, setHover] = useState<Point>();
  const camera = useCamera(route, copy);
  const { picked } = camera.canvas;
  const { sample } = partOfRoute(route, copy);
  const selected = at ? undefined : route.number("event");
  const command = selected === undefined ? undefined : route.number("command");
  const draw = useDrawOf(copy, selected);
  const event = redo && showsWork(copy) ? selected : undefined;
  const show = (showsWork(copy) && route.text("show")) || "after";
  useKeys({ x: () => adjust({ show: show === "after" ? "before" : null }) });
  const image = useShownImage({ copy, z, sample, format, show, event, command });
  const shown = image.value && {
    ...image.value,
    tone: toneOfRoute(route, image.value.texels, image.value.usual),
  };
  const shownFormat = (show !== "change" && shown?.texels.format) || format || undefined;
  const finding =
    event === undefined || event === copy.event ? lookup.findingOf(capture, copy) : undefined;

  const pass = lookup.passById(capture, copy.pass);
  const kinds = !pass
    ? []
    : draw.value || (draw.busy && selected)
      ? overlayKinds
      : ["overdraw" as const];
  const kind = kinds.find((each) => each === route.text("overlay"));
  const overlay = useLoad(
    (signal) => {
      if (!kind || !redo || !pass || draw.busy) return undefined;
      const moment = draw.value ? { after: draw.value.event, command } : { after: pass.last_event };
      return loadOverlay(capture.file, kind, { ...sliceOf(copy, z), sample }, moment, signal);
    },
    [capture, kind, redo, pass, draw.busy, draw.value, command, copy, z, sample],
  );

  // Without a runtime, Before and After are those of the copy's own work.
  const own = pass?.first_event ?? copy.writer ?? copy.event;
  const chosen = at ? eventOf(at) : (selected ?? own);
  const work =
    event !== undefined
      ? command === undefined
        ? ` ${event}`
        : ` ${event}.${command}`
      : pass && pass.draws > 1
        ? " the pass"
        : chosen === own
          ? ""
          : ` event ${own}`;
  const point = hover ?? picked;
  const replay = [shown?.texels.replay, overlay.value?.replay].find(
    (each) => each && (!each.agrees || each.doubts.length > 0),
  );
  const originText = ({ moment, ...from }: Copy) =>
    moment
      ? `${moment.command === undefined ? "" : `command ${moment.command} of `}event ${from.event} ${"after" in moment ? "left" : "found"} it`
      : `${from.table} ${from.id}: ${lookup.copyTitle(capture, from)}`;
  return (
    <div class="columns">
      <div class="pane">
        <div class="toolbar">
          <h1>
            <ResourceLink id={copy.resource} at={at ? eventOf(at) : copy.event} />
          </h1>
          <span class="dim">{`${copy.width}×${copy.height} ${shownFormat ?? copy.format}`}</span>
          {menus}
          <SampleMenu route={route} copy={copy} />
          <FormatMenu copy={copy} format={shownFormat} />
          {Boolean(draw.value?.indirect) && (
            <IndexField
              label="Command"
              placeholder="all"
              value={String(command ?? "")}
              count={draw.value?.commands ?? 0}
              onChange={(command) => adjust({ command })}
            />
          )}
          <span class="gap-filler" />
          {showsWork(copy) && (
            <Segments
              label="Moment"
              value={show}
              options={[
                ["before", `Before${work}`],
                ["after", `After${work}`],
                ["change", "Change"],
              ]}
              onChange={(show) => adjust({ show })}
            />
          )}
          {camera.buttons}
        </div>
        <div class="toolbar">
          {shown && <ToneControls texels={shown.texels} tone={shown.tone} />}
          {kinds.length > 0 && <OverlayControls kinds={kinds} kind={kind} />}
        </div>
        <GapNotices gaps={gapsOf(capture, copy)} />
        {show === "after" && selected !== undefined && event === undefined && (
          <OtherMoment copy={copy} z={z} event={selected} command={command} />
        )}
        {kind && !redo && (
          <div class="notice">
            <AllowRuntime purpose="draw an overlay" />
          </div>
        )}
        {overlay.error && <Failure message={overlay.error} />}
        <Doubts replay={replay} />
        {finding && finding.verdict !== "identical" && (
          <p class={["differs", "wrong"].includes(finding.verdict) ? "notice bad" : "notice"}>
            <VerdictBadge verdict={finding.verdict} /> {findingText(finding)}
          </p>
        )}
        {shown ? (
          <ImageCanvas
            label="Image"
            {...shown}
            {...camera.canvas}
            overlay={overlay.value}
            box={finding?.box}
            onHover={setHover}
          />
        ) : (
          <div class="stage">
            <Await data={image}>{() => null}</Await>
          </div>
        )}
        <footer class="status ends" aria-busy={image.busy || overlay.busy}>
          <span>
            {shown && <Readout texels={shown.texels} point={point} />}
            {overlay.value && point && (
              <output aria-label="Mark">
                {" "}
                · {markText(overlay.value, overlay.value.marks[point.y * copy.width + point.x])}
              </output>
            )}
          </span>
          {shown && (
            <span role="group" aria-label="Source">
              {shown.count !== undefined
                ? `${countText(shown.count, "texel")} changed since `
                : shown.from.moment && "As "}
              {show === "after" &&
                at &&
                !copy.moment &&
                `As event ${eventOf(at)} ${"after" in at ? "left" : "found"} it, in `}
              {originText(shown.from)} <SourceBadge replay={shown.texels.replay} />
            </span>
          )}
        </footer>
      </div>
      <aside class="side" aria-label="About the image">
        {copy.table === "checkpoint" && <Upstream copy={copy} point={picked} />}{" "}
        <PixelHistory
          copy={copy}
          point={picked}
          z={z}
          sample={sample}
          format={format}
          event={selected}
          command={command}
        />
        {shown && <Histogram texels={shown.texels} tone={shown.tone} />}
        {copy.table === "checkpoint" && (
          <PassPanel copy={copy} point={picked} selected={selected} />
        )}
      </aside>
    </div>
  );
}
