// One image with all that is known of it.
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { useCapture, type Capture, type Copy } from "../data/capture";
import { askHeld, copyOfOrigin, sliceOf, type Held } from "../data/held";
import { useLoad } from "../data/load";
import * as lookup from "../data/lookup";
import { findingText } from "../data/report";
import { countText } from "../data/text";
import { Segments } from "../parts/controls";
import { useKeys } from "../parts/keys";
import { copyLink, ResourceLink } from "../parts/links";
import { Await, GapNotices, Unknown, VerdictBadge } from "../parts/panels";
import { adjust, type Route } from "../route";
import { useCamera } from "./camera";
import { Histogram } from "./histogram";
import { ImageCanvas } from "./image_canvas";
import { PassPanel } from "./pass_panel";
import { PixelHistory } from "./pixel_history";
import { Readout } from "./readout";
import { FormatMenu, partOfRoute, SampleMenu } from "./subresource_menus";
import { difference, loadTexels, type Point } from "./texels";
import { defaultTone, differenceTone, toneOfRoute } from "./tone";
import { ToneControls } from "./tone_controls";

export function gapsOf(capture: Capture, copy: Copy) {
  const from = lookup.passById(capture, copy.pass)?.first_event ?? copy.writer ?? copy.event;
  return capture.gaps.filter(({ event, resource }) =>
    event === null ? resource === copy.resource : from <= event && event <= copy.event,
  );
}

/** Any other copy only looks at what is there. */
const showsWork = (copy: Copy) => ["target", "output", "transfer"].includes(copy.kind);

/** The first event of the work that a copy shows, and the image as that event found it. */
async function loadStart(capture: Capture, copy: Copy, z: number) {
  const image = sliceOf(copy, z);
  const event =
    lookup.passById(capture, copy.pass)?.first_event ??
    (copy.deferred ? (await askHeld(capture.file, image, { after: copy.event })).writer : null) ??
    copy.event;
  return { event, held: await askHeld(capture.file, image, { event }) };
}

/** Says so if the image on show is not the one that the chosen event left. */
function OtherMoment({ copy, event, left }: { copy: Copy; event: number; left: Held }) {
  const capture = useCapture();
  const own = copyOfOrigin(capture, copy.resource, left);
  if (own === copy) return null;
  const pass = lookup.passById(capture, copy.pass);
  return (
    <p class="notice" role="status">
      <b>This is not the image as event {event} left it,</b> but{" "}
      {pass ? "at the end of a pass, " : ""}
      {copy.table === "contents" ? "at" : "after"} event {copy.event}.{" "}
      {own ? (
        <a href={copyLink(own, { event, z: left.z })}>Show that one</a>
      ) : (
        `That one is unknown: ${left.reason}.`
      )}
    </p>
  );
}

interface Props {
  route: Route;
  copy: Copy;
  z: number;
  format?: string | null;
  /** The event that found the image so, if that is what was asked for. */
  foundBy?: number;
  menus: ComponentChildren;
}

export function ImagePane({ route, copy, z, format, foundBy, menus }: Props) {
  const capture = useCapture();
  const [hover, setHover] = useState<Point>();
  const camera = useCamera(route);
  const { picked } = camera.canvas;
  const { sample } = partOfRoute(route, copy);
  const selected = foundBy === undefined ? route.number("event") : undefined;
  const show = (showsWork(copy) && route.text("show")) || "after";
  useKeys({ x: () => adjust({ show: show === "after" ? "before" : null }) });

  const start = useLoad(
    () => (show === "after" ? undefined : loadStart(capture, copy, z)),
    [capture, copy, z, show],
  );
  const left = useLoad(
    () =>
      selected === undefined
        ? undefined
        : askHeld(capture.file, sliceOf(copy, z), { after: selected }),
    [capture, copy, z, selected],
  );
  const held = start.value?.held;
  const before = copyOfOrigin(capture, copy.resource, held);
  const image = useLoad(() => {
    if (show !== "after" && !before) return undefined;
    return loadTexels(capture.file, copy, { z, sample, format }).then(async (after) => {
      if (!before) return { texels: after, usual: defaultTone(after) };
      const earlier = await loadTexels(capture.file, before, {
        z: held?.z,
        sample,
        format: after.format,
      });
      if (show === "before") return { texels: earlier, usual: defaultTone(after) };
      const { texels, count } = difference(earlier, after);
      return { texels, usual: differenceTone(texels, texels.channels), count };
    });
  }, [capture, copy, before, held, show, z, sample, format]);
  const shown = image.value && {
    ...image.value,
    tone: toneOfRoute(route, image.value.texels, image.value.usual),
  };
  const shownFormat = (show !== "change" && shown?.texels.format) || format || undefined;
  const finding = lookup.findingOf(capture, copy);

  // Before and After are those of the copy's own work, which need not be the chosen event.
  const pass = lookup.passById(capture, copy.pass);
  const own = pass?.first_event ?? copy.writer ?? copy.event;
  const chosen = foundBy ?? selected ?? own;
  const work = pass && pass.draws > 1 ? " the pass" : chosen === own ? "" : ` event ${own}`;
  return (
    <div class="columns">
      <div class="pane">
        <div class="toolbar">
          <h1>
            <ResourceLink id={copy.resource} at={foundBy ?? copy.event} />
          </h1>
          <span class="dim">{`${copy.width}×${copy.height} ${shownFormat ?? copy.format}`}</span>
          {menus}
          <SampleMenu route={route} copy={copy} />
          <FormatMenu copy={copy} format={shownFormat} />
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
        </div>
        <GapNotices gaps={gapsOf(capture, copy)} />
        {show === "after" && selected !== undefined && left.value && (
          <OtherMoment copy={copy} event={selected} left={left.value} />
        )}
        {finding && finding.verdict !== "identical" && (
          <p class={finding.verdict === "differs" ? "notice bad" : "notice"}>
            <VerdictBadge verdict={finding.verdict} /> {findingText(finding)}
          </p>
        )}
        {shown ? (
          <ImageCanvas
            label="Image"
            {...shown}
            {...camera.canvas}
            box={finding?.box}
            onHover={setHover}
          />
        ) : (
          <div class="stage">
            <Await data={start}>
              {({ event, held }) =>
                !before && <Unknown what={`The image before event ${event}`} reason={held.reason} />
              }
            </Await>
            {!start.busy && <Await data={image}>{() => null}</Await>}
          </div>
        )}
        <footer class="status ends" aria-busy={image.busy || start.busy}>
          {shown && <Readout texels={shown.texels} point={hover ?? picked} />}
          <span>
            {shown?.count !== undefined && `${countText(shown.count, "texel")} changed since `}
            {show === "after" && foundBy !== undefined && `As event ${foundBy} found it, in `}
            {[show === "after" ? copy : before].map(
              (each) => each && `${each.table} ${each.id}: ${lookup.copyTitle(capture, each)}`,
            )}
          </span>
        </footer>
      </div>
      <aside class="side" aria-label="About the image">
        <PixelHistory copy={copy} point={picked} z={z} sample={sample} format={format} />
        {shown && <Histogram texels={shown.texels} tone={shown.tone} />}
        {copy.table === "checkpoint" && (
          <PassPanel copy={copy} point={picked} selected={selected} />
        )}
      </aside>
    </div>
  );
}
