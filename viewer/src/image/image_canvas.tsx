// An image that can be zoomed, panned and picked from.
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { useKeys } from "../parts/keys";
import { startDrawing, useSize, type Size } from "../parts/size";
import type { Overlay } from "./overlay";
import { isInside, texelText, type Point, type Texels } from "./texels";
import { paint, type Tone } from "./tone";

/** The texel at the centre, and screen pixels for each texel. */
export interface Camera extends Point {
  zoom: number;
}

interface Props {
  label: string;
  texels: Texels;
  tone: Tone;
  overlay?: Overlay;
  /** Without one, the image is fitted. */
  camera?: Camera;
  picked?: Point;
  /** Texels to outline: left, top, right and bottom, all included. */
  box?: [number, number, number, number];
  onCamera: (camera: Camera) => void;
  /** The camera in use, fitted or not. */
  onShown?: (camera: Camera) => void;
  onHover: (point?: Point) => void;
  onPick: (point: Point) => void;
}

const margin = 12;
const zoomForValues = 88;
const longestClick = 4;
export const clampZoom = (zoom: number) => Math.min(Math.max(zoom, 1 / 64), 256);

function fitted(image: Size, size: Size): Camera {
  const zoom = Math.min(
    (size.width - 2 * margin) / image.width,
    (size.height - 2 * margin) / image.height,
  );
  return { x: image.width / 2, y: image.height / 2, zoom: clampZoom(zoom) };
}

function outline(
  context: CanvasRenderingContext2D,
  colour: string,
  ...box: [number, number, number, number]
) {
  for (const [style, width] of [
    ["#000", 3.5],
    [colour, 1.5],
  ] as const) {
    context.strokeStyle = style;
    context.lineWidth = width;
    context.strokeRect(...box);
  }
}

function drawValues(
  context: CanvasRenderingContext2D,
  texels: Texels,
  corner: Point,
  zoom: number,
  size: Size,
) {
  context.font = "10px ui-monospace, monospace";
  context.lineJoin = "round";
  context.lineWidth = 3;
  context.strokeStyle = "#000a";
  context.fillStyle = "#fff";
  for (let y = Math.floor(-corner.y / zoom); corner.y + y * zoom < size.height; ++y) {
    for (let x = Math.floor(-corner.x / zoom); corner.x + x * zoom < size.width; ++x) {
      texelText(texels, { x, y }).forEach(([, value], line) => {
        const place = [
          corner.x + x * zoom + 6,
          corner.y + y * zoom + 16 + 13 * line,
          zoom - 10,
        ] as const;
        context.strokeText(value, ...place);
        context.fillText(value, ...place);
      });
    }
  }
}

export function ImageCanvas(props: Props) {
  const { texels, tone, overlay, picked, box, onCamera, onShown, onHover, onPick } = props;
  const holder = useRef<HTMLDivElement>(null);
  const canvas = useRef<HTMLCanvasElement>(null);
  const drag = useRef<{ from: Point; camera: Camera; moved: boolean }>();
  const size = useSize(holder);
  useKeys({ i: () => canvas.current?.focus() });
  const { channels, black, white, exposure, gamma, marks } = tone;
  const picture = useMemo(
    () => paint(texels, { channels, black, white, exposure, gamma, marks }, overlay),
    [texels, channels, black, white, exposure, gamma, marks, overlay],
  );
  const camera = props.camera ?? fitted(texels, size);
  const { x, y, zoom } = camera;
  useLayoutEffect(() => onShown?.({ x, y, zoom }), [onShown, x, y, zoom]);
  const corner = {
    x: Math.round(size.width / 2 - x * zoom),
    y: Math.round(size.height / 2 - y * zoom),
  };

  useLayoutEffect(() => {
    const context = startDrawing(canvas.current, size);
    if (!context) return;
    context.imageSmoothingEnabled = zoom < 1;
    context.imageSmoothingQuality = "high";
    context.drawImage(picture, corner.x, corner.y, texels.width * zoom, texels.height * zoom);
    if (zoom >= zoomForValues) drawValues(context, texels, corner, zoom, size);
    const around = (
      colour: string,
      [left, top, right, bottom]: [number, number, number, number],
    ) => {
      const pad = Math.max(5 - zoom / 2, 1);
      const [width, height] = [
        (right - left + 1) * zoom + 2 * pad,
        (bottom - top + 1) * zoom + 2 * pad,
      ];
      outline(
        context,
        colour,
        corner.x + left * zoom - pad,
        corner.y + top * zoom - pad,
        width,
        height,
      );
    };
    if (box) around("#ff5d5d", box);
    if (picked) around("#fff", [picked.x, picked.y, picked.x, picked.y]);
  });

  const placeOf = (event: MouseEvent): Point => {
    const { left, top } = (event.currentTarget as Element).getBoundingClientRect();
    return {
      x: (event.clientX - left - corner.x) / zoom,
      y: (event.clientY - top - corner.y) / zoom,
    };
  };
  const texelOf = (event: MouseEvent) => {
    const place = placeOf(event);
    return isInside(place, texels) ? { x: Math.floor(place.x), y: Math.floor(place.y) } : undefined;
  };

  const onWheel = (event: WheelEvent) => {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 32);
    const next = clampZoom(zoom * 2 ** (-pixels / 300));
    const fixed = placeOf(event);
    const part = zoom / next;
    onCamera({ x: fixed.x + (x - fixed.x) * part, y: fixed.y + (y - fixed.y) * part, zoom: next });
  };
  const onPointerMove = (event: PointerEvent) => {
    onHover(texelOf(event));
    if (!drag.current) return;
    const { from, camera: start } = drag.current;
    const [across, down] = [event.clientX - from.x, event.clientY - from.y];
    drag.current.moved ||= Math.hypot(across, down) > longestClick;
    if (drag.current.moved)
      onCamera({ x: start.x - across / zoom, y: start.y - down / zoom, zoom });
  };
  const onPointerUp = (event: PointerEvent) => {
    const point = drag.current?.moved === false && texelOf(event);
    drag.current = undefined;
    if (point) onPick(point);
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const moves: Record<string, [number, number]> = {
      ArrowLeft: [-1, 0],
      ArrowRight: [1, 0],
      ArrowUp: [0, -1],
      ArrowDown: [0, 1],
    };
    const move = moves[event.key];
    if (!move || event.altKey) return;
    event.preventDefault();
    const from = picked ?? { x: Math.floor(x), y: Math.floor(y) };
    const stride = event.shiftKey ? 10 : 1;
    const point = { x: from.x + move[0] * stride, y: from.y + move[1] * stride };
    if (!isInside(point, texels)) return;
    onPick(point);
    // The view follows as far as keeps the texel in sight.
    const near = (centre: number, texel: number, pixels: number) => {
      const reach = Math.max((pixels / 2 - margin) / zoom - 1, 0);
      return Math.min(Math.max(centre, texel + 0.5 - reach), texel + 0.5 + reach);
    };
    const next = { x: near(x, point.x, size.width), y: near(y, point.y, size.height), zoom };
    if (props.camera && (next.x !== x || next.y !== y)) onCamera(next);
  };

  return (
    <div class="stage" ref={holder}>
      <canvas
        ref={canvas}
        role="img"
        aria-label={props.label}
        tabIndex={0}
        onWheel={onWheel}
        onPointerDown={(event) => {
          if (event.button === 2) return;
          event.currentTarget.setPointerCapture(event.pointerId);
          drag.current = { from: { x: event.clientX, y: event.clientY }, camera, moved: false };
        }}
        onPointerMove={onPointerMove}
        onPointerUp={onPointerUp}
        onPointerCancel={() => (drag.current = undefined)}
        onPointerLeave={() => onHover(undefined)}
        onKeyDown={onKeyDown}
      />
    </div>
  );
}
