// The zoom and position of an image view: its state, its keys and its buttons.
import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import type { Copy } from "../data/capture";
import { useKeys } from "../parts/keys";
import { adjust, presentRoute, type Route, type Settings } from "../route";
import { clampZoom, type Camera } from "./image_canvas";
import type { Point } from "./texels";

// The whole page follows the address, which is too much for each step of a drag.
const addressDelayMs = 300;

function parseCamera(text?: string): Camera | undefined {
  const [x = NaN, y = NaN, zoom = NaN] = text?.split("_").map(Number) ?? [];
  return Number.isFinite(x + y + zoom) ? { x, y, zoom: clampZoom(zoom) } : undefined;
}

export function pickedOfRoute(route: Route): Point | undefined {
  const [x, y] = [route.number("x"), route.number("y")];
  return x === undefined || y === undefined ? undefined : { x: Math.floor(x), y: Math.floor(y) };
}

const cameraText = ({ x, y, zoom }: Camera) =>
  [x, y, zoom].map((part) => Number(part.toFixed(3))).join("_");

/** Images of one family have values of one kind, so that a range suits them all. */
export const familyOf = ({ format, plane }: Copy) =>
  `${plane} ${/^D\d|^R24|G8X24|X8X24|INT$/.exec(format ?? "")?.[0]}`;

// How the last image was looked at. It outlasts the view.
let last: { size: string; family: string; place: Settings; tone: Settings } | undefined;

/** An image of the last one's size gets its zoom, pick and range, unless the address gives them. */
function useCarriedLook(route: Route, copy: Copy, camera?: Camera) {
  const [size, family] = [`${copy.width} ${copy.height}`, familyOf(copy)];
  const image = [copy.table, copy.id, copy.resource, copy.event, copy.mip, copy.plane].join();
  useLayoutEffect(() => {
    if (last?.size !== size) return;
    const carried = { ...last.place, ...(last.family === family && last.tone) };
    adjust({ ...carried, ...presentRoute().settings });
  }, [image, size, family]);
  useLayoutEffect(() => {
    const { x, y, black, white, exposure } = route.settings;
    last = {
      size,
      family,
      place: { x, y, camera: camera && cameraText(camera) },
      tone: { black, white, exposure },
    };
  });
}

export function useCamera(route: Route, copy: Copy) {
  const inAddress = route.text("camera");
  const size = `${copy.width} ${copy.height}`;
  const [moved, setMoved] = useState<{ camera?: Camera; size: string }>();
  const moving = moved?.size === size ? moved.camera : undefined;
  const setMoving = (camera?: Camera) => setMoved({ camera, size });
  const [shown, onShown] = useState<Camera>({ x: 0, y: 0, zoom: 1 });
  useEffect(() => setMoved(undefined), [inAddress, size]);
  useEffect(() => {
    if (!moving) return;
    const timer = setTimeout(() => adjust({ camera: cameraText(moving) }), addressDelayMs);
    return () => clearTimeout(timer);
  }, [moving]);

  const picked = pickedOfRoute(route);
  const centre = picked ? { x: picked.x + 0.5, y: picked.y + 0.5 } : shown;
  const zoomTo = (zoom: number) => setMoving({ ...centre, zoom: clampZoom(zoom) });
  const step = (by: number) => zoomTo(2 ** (Math.round(Math.log2(shown.zoom)) + by));
  const fit = () => {
    setMoving(undefined);
    adjust({ camera: null });
  };
  useKeys({
    "+": () => step(1),
    "=": () => step(1),
    "-": () => step(-1),
    f: fit,
    z: () => zoomTo(1),
  });

  const camera = moving ?? parseCamera(inAddress);
  useCarriedLook(route, copy, camera);
  return {
    canvas: {
      camera,
      picked,
      onCamera: setMoving,
      onShown,
      onPick: (point: Point) => adjust({ ...point }),
    },
    buttons: (
      <span class="segments" role="group" aria-label="Zoom">
        <button aria-label="Zoom out" onClick={() => step(-1)}>
          −
        </button>
        <button class="zoom" title="Actual size (Z)" onClick={() => zoomTo(1)}>
          {Math.round(shown.zoom * 100)}%
        </button>
        <button aria-label="Zoom in" onClick={() => step(1)}>
          +
        </button>
        <button title="Fit (F)" aria-pressed={!camera} onClick={fit}>
          Fit
        </button>
      </span>
    ),
  };
}
