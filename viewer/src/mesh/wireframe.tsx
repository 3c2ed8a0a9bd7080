// A mesh's edges, turned by dragging. A click picks the nearest vertex.
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { startDrawing, useSize } from "../parts/size";
import type { Geometry } from "./mesh";
import { pointsOf, type Screen, type Space } from "./points";

// A canvas strokes many short paths far faster than one long one.
const primitivesInPath = 24;
const mostPrimitivesWhileTurning = 15_000;
const longestClick = 4;
const farthestPick = 24;

interface Props {
  geometry: Geometry;
  space: Space;
  screen: Screen;
  /** The rows of each primitive to fill. */
  filled: number[][];
  marked?: number;
  onPick: (row: number) => void;
}

export function Wireframe({ geometry, space, screen, filled, marked, onPick }: Props) {
  const holder = useRef<HTMLDivElement>(null);
  const canvas = useRef<HTMLCanvasElement>(null);
  const travel = useRef(0);
  const size = useSize(holder);
  const [turn, setTurn] = useState({ yaw: 0, pitch: 0, zoom: 1 });
  const [dragging, setDragging] = useState(false);
  const points = useMemo(() => pointsOf(geometry, space, screen), [geometry, space, screen]);
  const stretch = space === "screen" ? screen.aspect : 1;
  const scale =
    0.46 * Math.min(size.width / (1.4 * stretch), size.height / points.reach) * turn.zoom;
  const project = useMemo(() => {
    const { places, flat } = points;
    const [yaw, pitch] =
      space === "screen" ? [0, 0] : [turn.yaw + (flat ? 0 : 0.5), turn.pitch + (flat ? 0 : 0.45)];
    const [cosYaw, sinYaw, cosPitch, sinPitch] = [
      Math.cos(yaw),
      Math.sin(yaw),
      Math.cos(pitch),
      Math.sin(pitch),
    ];
    return (row: number): [number, number] => {
      const [x, y, z] = [
        places[3 * row] as number,
        places[3 * row + 1] as number,
        places[3 * row + 2] as number,
      ];
      const up = y * cosPitch + (z * cosYaw - x * sinYaw) * sinPitch;
      return [
        size.width / 2 + (x * cosYaw + z * sinYaw) * scale * stretch,
        size.height / 2 - up * scale,
      ];
    };
  }, [points, space, turn, size, scale, stretch]);

  useLayoutEffect(() => {
    const context = startDrawing(canvas.current, size);
    if (!context) return;
    // Points and the control points of a large patch are not joined.
    const trace = (rows: Iterable<number>) => {
      const ends = [...rows].map(project);
      if (!Number.isFinite(ends.flat().reduce((sum, each) => sum + each))) return;
      for (const [index, [x, y]] of ends.entries()) {
        if (ends.length === 1 || ends.length > 4) context.rect(x - 1, y - 1, 2, 2);
        else if (index === 0) context.moveTo(x, y);
        else context.lineTo(x, y);
      }
      context.closePath();
    };
    // These stand out against both themes.
    context.strokeStyle = "#888";
    const [across, down] = [scale * stretch, scale];
    if (space === "screen")
      context.strokeRect(size.width / 2 - across, size.height / 2 - down, 2 * across, 2 * down);
    const { rows, corners } = geometry;
    const count = rows.length / corners;
    context.strokeStyle = "#4a8fdd";
    context.lineJoin = "round";
    context.lineWidth = count > 1000 ? 0.4 : 1;
    const stride = corners * (dragging ? Math.ceil(count / mostPrimitivesWhileTurning) : 1);
    for (let at = 0; at < rows.length;) {
      context.beginPath();
      for (let done = 0; done < primitivesInPath && at < rows.length; ++done, at += stride)
        trace(rows.subarray(at, at + corners));
      context.stroke();
    }
    context.strokeStyle = "#f0842c";
    context.fillStyle = "#f0842c80";
    context.lineWidth = 2;
    context.beginPath();
    filled.forEach(trace);
    context.fill();
    context.stroke();
    context.fillStyle = "#f0842c";
    context.beginPath();
    if (marked !== undefined) context.arc(...project(marked), 4.5, 0, 2 * Math.PI);
    context.fill();
  }, [size, geometry, project, dragging, marked, filled, space, scale, stretch]);

  const turnBy = (across: number, down: number) =>
    setTurn((old) => ({ ...old, yaw: old.yaw - across / 150, pitch: old.pitch + down / 150 }));
  const pick = ({ offsetX, offsetY }: MouseEvent) => {
    let [nearest, least] = [-1, farthestPick];
    for (let row = 0; 4 * row < geometry.positions.length; ++row) {
      const [x, y] = project(row);
      const distance = Math.hypot(x - offsetX, y - offsetY);
      if (distance < least) [nearest, least] = [row, distance];
    }
    if (nearest >= 0) onPick(nearest);
  };
  return (
    <div class="stage plain" ref={holder}>
      <canvas
        ref={canvas}
        role="img"
        aria-label="Wireframe"
        title="Drag to turn, scroll to zoom, click a vertex"
        tabIndex={0}
        onPointerDown={(event) => {
          event.currentTarget.setPointerCapture(event.pointerId);
          travel.current = 0;
          setDragging(true);
        }}
        onLostPointerCapture={() => setDragging(false)}
        onPointerMove={({ movementX, movementY }) => {
          if (!dragging) return;
          travel.current += Math.hypot(movementX, movementY);
          turnBy(movementX, movementY);
        }}
        onClick={(event) => travel.current <= longestClick && pick(event)}
        onKeyDown={({ key }) =>
          turnBy(
            20 * (+(key === "ArrowRight") - +(key === "ArrowLeft")),
            20 * (+(key === "ArrowDown") - +(key === "ArrowUp")),
          )
        }
        onWheel={(event) => {
          event.preventDefault();
          setTurn((old) => ({ ...old, zoom: old.zoom * 2 ** (-Math.sign(event.deltaY) / 4) }));
        }}
      />
    </div>
  );
}
