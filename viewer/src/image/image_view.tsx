// The frame: a filmstrip of its passes, and one image with all that is known of it.
import { useMemo } from "preact/hooks";
import { useCapture, type Capture, type Copy } from "../data/capture";
import { askHeld, copyOfOrigin, type ImageSlice } from "../data/held";
import { useLoad } from "../data/load";
import * as lookup from "../data/lookup";
import { copyLink, ResourceLink } from "../parts/links";
import { Await, Empty, Failure, Unknown, VerdictBadge } from "../parts/panels";
import { linkWith, type Route } from "../route";
import { Filmstrip } from "./filmstrip";
import { gapsOf, ImagePane } from "./image_pane";
import { DepthMenu, partOfRoute, ResourceMenus, SubresourceMenus } from "./subresource_menus";

/** One checkpoint for each image that each event wrote. A clear that a pass draws over is its Before. */
function filmOf(capture: Capture): Copy[] {
  const drawnOver = new Set<Copy>();
  const last = new Map<string, Copy>();
  for (const copy of capture.copies) {
    const part = `${copy.resource} ${copy.subresource}`;
    const earlier = last.get(part);
    if (copy.kind === "target" && earlier?.call?.startsWith("Clear")) drawnOver.add(earlier);
    last.set(part, copy);
  }
  return [...capture.checkpointsOfEvent.values()].flatMap((copies) => {
    const written = copies.filter(
      (copy) => lookup.isImage(copy) && copy.kind !== "input" && !drawnOver.has(copy),
    );
    return written.filter((copy, index) => written[index - 1]?.resource !== copy.resource);
  });
}

/** With `resource` and `event`, the address asks for an image as that event found it. */
function foundOfRoute(route: Route): (ImageSlice & { event: number }) | undefined {
  const [resource, event] = [route.number("resource"), route.number("event")];
  const [mip = 0, slice = 0, plane = 0] = ["mip", "slice", "plane"].map((name) =>
    route.number(name),
  );
  return resource === undefined || event === undefined
    ? undefined
    : { resource, mip, slice, plane, event };
}

export function imageOfRoute(capture: Capture, route: Route): Copy | undefined {
  if (foundOfRoute(route)) return undefined;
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

export function ImageView({ route }: { route: Route }) {
  const capture = useCapture();
  const film = useMemo(() => filmOf(capture), [capture]);
  const found = foundOfRoute(route);
  const { resource = 0, mip = 0, slice = 0, plane = 0, event } = found ?? {};
  const held = useLoad(
    () =>
      event === undefined
        ? undefined
        : askHeld(capture.file, { resource, mip, slice, plane }, { event }),
    [capture, resource, mip, slice, plane, event],
  );
  const named = useMemo(() => imageOfRoute(capture, route), [capture, route]);
  const copy = found ? copyOfOrigin(capture, resource, held.value) : named;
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
          z={held.value?.z ?? partOfRoute(route, copy).z}
          format={route.text("format") ?? held.value?.format}
          foundBy={event}
          menus={
            found ? (
              <ResourceMenus image={found} />
            ) : (
              [<SubresourceMenus copy={copy} />, <DepthMenu route={route} copy={copy} />]
            )
          }
        />
      ) : found ? (
        <>
          <div class="toolbar">
            <h1>
              <ResourceLink id={resource} at={event} />
            </h1>
            <ResourceMenus image={found} />
          </div>
          <Await data={held}>
            {({ reason }) => (
              <Unknown what={`The image that event ${event} found`} reason={reason} />
            )}
          </Await>
        </>
      ) : (
        <Failure message="the address names an image that this capture lacks; choose one above" />
      )}
    </>
  );
}
