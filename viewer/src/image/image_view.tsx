// The frame: a filmstrip of its passes, and one image with all that is known of it.
import { useMemo } from "preact/hooks";
import { useCapture, type Capture, type Copy } from "../data/capture";
import {
  askHeld,
  copyOfOrigin,
  eventOf,
  momentCopy,
  type ImageSlice,
  type Moment,
} from "../data/held";
import { useLoad } from "../data/load";
import * as lookup from "../data/lookup";
import { useRedo } from "../data/runtime";
import { copyLink, ResourceLink } from "../parts/links";
import { Await, Empty, Failure, Unknown, VerdictBadge } from "../parts/panels";
import { AllowRuntime } from "../parts/runtime";
import { linkTo, linkWith, Route } from "../route";
import { BufferView } from "../views/buffer_view";
import { familyOf } from "./camera";
import { Filmstrip } from "./filmstrip";
import { gapsOf, ImagePane } from "./image_pane";
import { DepthMenu, partOfRoute, ResourceMenus, SubresourceMenus } from "./subresource_menus";
import { noTone } from "./tone";

/** One checkpoint for each image that each event wrote. A clear that a pass draws over is its Before. */
function filmOf(capture: Capture): Copy[] {
  const drawnOver = new Set<Copy>();
  const last = new Map<string, Copy>();
  for (const copy of capture.copies) {
    const part = `${copy.resource} ${copy.subresource}`;
    const earlier = last.get(part);
    if (copy.kind === "target" && earlier?.call?.includes("Clear")) drawnOver.add(earlier);
    last.set(part, copy);
  }
  return [...capture.checkpointsOfEvent.values()].flatMap((copies) => {
    const written = copies.filter(
      (copy) => lookup.isImage(copy) && copy.kind !== "input" && !drawnOver.has(copy),
    );
    return written.filter((copy, index) => written[index - 1]?.resource !== copy.resource);
  });
}

/** With `resource`, the address asks for an image at a moment. So does a transfer with no copy. */
function momentOfRoute(
  capture: Capture,
  route: Route,
): { image: ImageSlice; at: Moment } | undefined {
  const [resource, event, after, command] = ["resource", "event", "after", "command"].map((name) =>
    route.number(name),
  );
  const written =
    event === undefined || lookup.copyOfRoute(capture, route) || lookup.imageAfter(capture, event)
      ? undefined
      : capture.transfers.get(event);
  const [mip, slice, plane] = (["mip", "slice", "plane"] as const).map(
    (name) => route.number(name) ?? (resource === undefined ? written?.[name] : 0),
  );
  const part = { mip: mip ?? 0, slice: slice ?? 0, plane: plane ?? 0 };
  if (resource === undefined)
    return (
      written && { image: { resource: written.resource, ...part }, at: { after: written.event } }
    );
  const at = after !== undefined ? { after, command } : event !== undefined && { event, command };
  return at ? { image: { resource, ...part }, at } : undefined;
}

export function imageOfRoute(capture: Capture, route: Route): Copy | undefined {
  if (momentOfRoute(capture, route)) return undefined;
  if (route.text("checkpoint") ?? route.text("contents")) return lookup.copyOfRoute(capture, route);
  const event = route.number("event");
  return (
    (event === undefined ? undefined : lookup.imageAfter(capture, event)) ?? filmOf(capture).at(-1)
  );
}

/** Keeps the picked texel and zoom if the size is the same, and the tone if the values are alike. */
export function switchImage(from: Copy | undefined, to: Copy, event?: number): string {
  if (from?.width !== to.width || from.height !== to.height) return copyLink(to, { event });
  return linkWith({
    ...(from.resource !== to.resource && { channels: null, gamma: null, show: null }),
    ...(familyOf(from) !== familyOf(to) && noTone),
    ...lookup.copySettings(to),
    event,
    command: null,
  });
}

export function ImageView({ route }: { route: Route }) {
  const capture = useCapture();
  const redo = useRedo();
  const film = useMemo(() => filmOf(capture), [capture]);
  // As text, it stays the same while other settings change.
  const asked = JSON.stringify(momentOfRoute(capture, route) ?? null);
  const found = useMemo(
    () => JSON.parse(asked) as ReturnType<typeof momentOfRoute> | null,
    [asked],
  );
  const isBuffer = capture.resources.get(found?.image.resource ?? 0)?.dimension === "buffer";
  const held = useLoad(
    () => (found && !isBuffer ? askHeld(capture.file, found.image, found.at) : undefined),
    [capture, found, isBuffer],
  );
  const redone = useMemo(
    () =>
      found && redo && held.value?.source === "unknown"
        ? momentCopy(capture, found.image, found.at)
        : undefined,
    [capture, found, redo, held.value],
  );
  const named = useMemo(() => imageOfRoute(capture, route), [capture, route]);
  const copy = found ? (redone ?? copyOfOrigin(capture, found.image.resource, held.value)) : named;
  if (found && isBuffer) {
    const rows = {
      offset: capture.transfers.get(eventOf(found.at))?.start,
      ...route.settings,
      event: null,
    };
    return (
      <BufferView
        inFrame
        route={
          new Route(linkTo("buffer", { ...rows, resource: found.image.resource, ...found.at }))
        }
      />
    );
  }
  if (!found && !copy && film.length === 0) {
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
        <ImagePane
          route={route}
          copy={copy}
          z={redone ? 0 : (held.value?.z ?? partOfRoute(route, copy).z)}
          format={route.text("format") ?? held.value?.format}
          at={found?.at}
          menus={
            found ? (
              <ResourceMenus image={found.image} />
            ) : (
              [<SubresourceMenus copy={copy} />, <DepthMenu route={route} copy={copy} />]
            )
          }
        />
      ) : found ? (
        <>
          <div class="toolbar">
            <h1>
              <ResourceLink id={found.image.resource} at={eventOf(found.at)} />
            </h1>
            <ResourceMenus image={found.image} />
          </div>
          <Await data={held}>
            {({ reason }) => (
              <>
                <Unknown
                  what={`The image that event ${eventOf(found.at)} ${"after" in found.at ? "left" : "found"}`}
                  reason={reason}
                />
                <AllowRuntime purpose="see it" />
              </>
            )}
          </Await>
        </>
      ) : (
        <Failure message="the address names an image that this capture lacks; choose one above" />
      )}
    </>
  );
}
