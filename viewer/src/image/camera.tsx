// The zoom and position of an image view: its state, its keys and its buttons.
import { useEffect, useState } from "preact/hooks";
import { useKeys } from "../parts/keys";
import { adjust, type Route } from "../route";
import { clampZoom, type Camera } from "./image_canvas";
import type { Point } from "./texels";

// Browsers limit how often the address may change.
const addressDelayMs = 300;

function parseCamera(text?: string): Camera | undefined {
  const [x = NaN, y = NaN, zoom = NaN] = text?.split("_").map(Number) ?? [];
  return Number.isFinite(x + y + zoom) ? { x, y, zoom: clampZoom(zoom) } : undefined;
}

export function pickedOfRoute(route: Route): Point | undefined {
  const [x, y] = [route.number("x"), route.number("y")];
  return x === undefined || y === undefined ? undefined : { x: Math.floor(x), y: Math.floor(y) };
}

export function useCamera(route: Route) {
  const inAddress = route.text("camera");
  const [moving, setMoving] = useState<Camera>();
  const [shown, onShown] = useState<Camera>({ x: 0, y: 0, zoom: 1 });
  useEffect(() => setMoving(undefined), [inAddress]);
  useEffect(() => {
    if (!moving) return;
    const camera = [moving.x, moving.y, moving.zoom]
      .map((part) => Number(part.toFixed(3)))
      .join("_");
    const timer = setTimeout(() => adjust({ camera }), addressDelayMs);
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
