// The frame: a filmstrip of its passes, and one image with all that is known of it.
import { useMemo, useState } from "preact/hooks";
import { useCapture, type Capture, type Copy } from "../data/capture";
import { useLoad } from "../data/load";
import * as lookup from "../data/lookup";
import { findingText } from "../data/report";
import { countText } from "../data/text";
import { Segments } from "../parts/controls";
import { useKeys } from "../parts/keys";
import { copyLink, ResourceLink } from "../parts/links";
import { Await, Empty, Failure, GapNotices, VerdictBadge } from "../parts/panels";
import { adjust, linkWith, type Route } from "../route";
import { useCamera } from "./camera";
import { Filmstrip } from "./filmstrip";
import { Histogram } from "./histogram";
import { ImageCanvas } from "./image_canvas";
import { PassPanel } from "./pass_panel";
import { PixelHistory } from "./pixel_history";
import { Readout } from "./readout";
import { LayerMenus, partOfRoute, SubresourceMenus } from "./subresource_menus";
import { difference, loadTexels, type Point } from "./texels";
import { defaultTone, differenceTone, toneOfRoute } from "./tone";
import { ToneControls } from "./tone_controls";

/** One checkpoint for each image that each event wrote. */
function filmOf(capture: Capture): Copy[] {
  return [...capture.checkpointsOfEvent.values()].flatMap((copies) => {
    const written = copies.filter((copy) => lookup.isImage(copy) && copy.kind !== "input");
    return written.filter((copy, index) => written[index - 1]?.resource !== copy.resource);
  });
}

export function imageOfRoute(capture: Capture, route: Route): Copy | undefined {
  if (route.text("checkpoint") ?? route.text("contents")) return lookup.copyOfRoute(capture, route);
  const event = route.number("event");
  return (
    (event === undefined ? undefined : lookup.imageAfter(capture, event)) ?? filmOf(capture).at(-1)
  );
}

/** Keeps the picked texel and zoom if the size is the same, and the tone if the resource is. */
export function switchImage(from: Copy | undefined, to: Copy, event?: number): string {
  if (from?.width !== to.width || from.height !== to.height) return copyLink(to, { event });
  const tone = {
    channels: null,
    black: null,
    white: null,
    exposure: null,
    gamma: null,
    show: null,
  };
  return linkWith({
    ...(from.resource !== to.resource && tone),
    ...lookup.copySettings(to),
    event,
  });
}

function gapsOf(capture: Capture, copy: Copy) {
  const from = lookup.passById(capture, copy.pass)?.first_event ?? copy.event;
  return capture.gaps.filter(({ event, resource }) =>
    event === null ? resource === copy.resource : from <= event && event <= copy.event,
  );
}

function Image({ route, copy }: { route: Route; copy: Copy }) {
  const capture = useCapture();
  const [hover, setHover] = useState<Point>();
  const camera = useCamera(route);
  const { picked } = camera.canvas;
  const { z, sample } = partOfRoute(route, copy);
  const before = lookup.previousCopy(capture, copy);
  const show = (before && route.text("show")) || "after";
  useKeys({ x: () => adjust({ show: show === "after" ? "before" : null }) });

  const image = useLoad(async () => {
    const load = (each: Copy) => loadTexels(capture.file, each, { z, sample });
    const after = await load(copy);
    if (!before || show === "after") return { texels: after, usual: defaultTone(after) };
    if (show === "before") return { texels: await load(before), usual: defaultTone(after) };
    const { texels, count } = difference(await load(before), after);
    return { texels, usual: differenceTone(texels, texels.channels), count };
  }, [capture, copy, before, show, z, sample]);
  const shown = image.value && {
    ...image.value,
    tone: toneOfRoute(route, image.value.texels, image.value.usual),
  };
  const finding = lookup.findingOf(capture, copy);

  return (
    <div class="columns">
      <div class="pane">
        <div class="toolbar">
          <h1>
            <ResourceLink id={copy.resource} />
          </h1>
          <span class="dim">{`${copy.width}×${copy.height} ${copy.format}`}</span>
          <SubresourceMenus copy={copy} />
          <LayerMenus route={route} copy={copy} />
          <span class="gap-filler" />
          {before && (
            <Segments
              label="Moment"
              value={show}
              options={[
                ["before", "Before"],
                ["after", "After"],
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
            <Await data={image}>{() => null}</Await>
          </div>
        )}
        <footer class="status ends" aria-busy={image.busy}>
          {shown && <Readout texels={shown.texels} point={hover ?? picked} />}
          <span>
            {shown?.count !== undefined && `${countText(shown.count, "texel")} changed since `}
            {before && show !== "after"
              ? `${before.table} ${before.id}: ${lookup.copyTitle(capture, before)}`
              : `${copy.table} ${copy.id}`}
          </span>
        </footer>
      </div>
      <aside class="side" aria-label="About the image">
        <PixelHistory copy={copy} point={picked} z={z} sample={sample} />
        {shown && <Histogram texels={shown.texels} tone={shown.tone} />}
        {copy.table === "checkpoint" && (
          <PassPanel copy={copy} point={picked} selected={route.number("event")} />
        )}
      </aside>
    </div>
  );
}

export function ImageView({ route }: { route: Route }) {
  const capture = useCapture();
  const film = useMemo(() => filmOf(capture), [capture]);
  const copy = useMemo(() => imageOfRoute(capture, route), [capture, route]);
  if (!copy && film.length === 0) {
    return <Empty>This capture holds no picture of a pass. Its buffers are under Resources.</Empty>;
  }
  const badges = (each: Copy) => {
    const verdict = lookup.findingOf(capture, each)?.verdict;
    return [
      gapsOf(capture, each).length > 0 && <span class="badge gap">gap</span>,
      verdict === "identical" ? (
        <span class="badge identical" title="Identical in the replay">
          ✓
        </span>
      ) : (
        <VerdictBadge verdict={verdict} />
      ),
    ];
  };
  const current = film.find(
    (each) =>
      each.table === copy?.table && each.event === copy.event && each.resource === copy.resource,
  );
  return (
    <>
      <Filmstrip
        copies={film}
        current={current}
        link={(each) => switchImage(copy, each)}
        badges={badges}
      />
      {copy ? (
        <Image route={route} copy={copy} />
      ) : (
        <Failure message="the address names an image that this capture lacks; choose one above" />
      )}
    </>
  );
}
