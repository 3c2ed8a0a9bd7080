// A mesh's edges, turned by dragging.
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { startDrawing, useSize } from "../parts/size";
import { edgesOf, type Attribute, type Mesh } from "./mesh";

// A canvas strokes many short paths far faster than one long one.
const edgesInPath = 64;
const mostEdgesWhileTurning = 40_000;

/** Three numbers for each vertex, moved and scaled to lie between -1 and 1. `reach` is
 * about how far up the screen they then go. */
function centredPoints(
  mesh: Mesh,
  position: Attribute,
): { points: Float32Array; flat: boolean; reach: number } {
  const points = new Float32Array(3 * mesh.vertices.length);
  mesh.vertices.forEach((vertex, at) => {
    const [x = NaN, y = 0, z = 0] = (vertex === null ? null : position.read(vertex, 0)) ?? [];
    points.set([x, y, z], 3 * at);
  });
  const boxes = [0, 1, 2].map((axis) => {
    let [least, most] = [Infinity, -Infinity];
    for (let at = axis; at < points.length; at += 3) {
      const value = points[at] as number;
      if (Number.isFinite(value)) [least, most] = [Math.min(least, value), Math.max(most, value)];
    }
    return { middle: (least + most) / 2, half: (most - least) / 2 };
  });
  const radius = Math.max(...boxes.map((box) => box.half)) || 1;
  const [, height = 0, depth = 0] = boxes.map(
    (box, axis) => (box.half / radius) * (axis === 2 ? 0.6 : 1),
  );
  return {
    points: points.map((value, at) => (value - (boxes[at % 3]?.middle ?? 0)) / radius),
    flat: boxes[2]?.half === 0,
    reach: Math.max(height + depth, 0.25),
  };
}

export function Wireframe({
  mesh,
  position,
  marked,
}: {
  mesh: Mesh;
  position: Attribute;
  marked?: number;
}) {
  const holder = useRef<HTMLDivElement>(null);
  const canvas = useRef<HTMLCanvasElement>(null);
  const size = useSize(holder);
  const { points, flat, reach } = useMemo(() => centredPoints(mesh, position), [mesh, position]);
  const edges = useMemo(() => edgesOf(mesh), [mesh]);
  const [turn, setTurn] = useState({ yaw: 0, pitch: 0, zoom: 1 });
  const [dragging, setDragging] = useState(false);

  useLayoutEffect(() => {
    const context = startDrawing(canvas.current, size);
    if (!context) return;
    const [yaw, pitch] = [turn.yaw + (flat ? 0 : 0.5), turn.pitch + (flat ? 0 : 0.45)];
    const [cosYaw, sinYaw, cosPitch, sinPitch] = [
      Math.cos(yaw),
      Math.sin(yaw),
      Math.cos(pitch),
      Math.sin(pitch),
    ];
    const scale = 0.46 * Math.min(size.width / 1.4, size.height / reach) * turn.zoom;
    const project = (place: number): [number, number] => {
      const [x, y, z] = [
        points[3 * place] as number,
        points[3 * place + 1] as number,
        points[3 * place + 2] as number,
      ];
      const up = y * cosPitch + (z * cosYaw - x * sinYaw) * sinPitch;
      return [size.width / 2 + (x * cosYaw + z * sinYaw) * scale, size.height / 2 - up * scale];
    };
    // These two stand out against both themes.
    context.strokeStyle = "#4a8fdd";
    context.fillStyle = "#f0842c";
    context.lineWidth = edges.length > 6000 ? 0.4 : 1;
    const stride = 2 * (dragging ? Math.ceil(edges.length / 2 / mostEdgesWhileTurning) : 1);
    for (let at = 0; at < edges.length;) {
      context.beginPath();
      for (let count = 0; count < edgesInPath && at < edges.length; ++count, at += stride) {
        const [from, to] = [project(edges[at] as number), project(edges[at + 1] as number)];
        if (edges[at] === edges[at + 1]) context.rect(from[0] - 1, from[1] - 1, 2, 2);
        else if (Number.isFinite(from[0] + from[1] + to[0] + to[1])) {
          context.moveTo(...from);
          context.lineTo(...to);
        }
      }
      context.stroke();
    }
    context.beginPath();
    if (marked !== undefined) context.arc(...project(marked), 4.5, 0, 2 * Math.PI);
    context.fill();
  }, [size, points, flat, reach, edges, turn, dragging, marked]);

  const turnBy = (across: number, down: number) =>
    setTurn((old) => ({ ...old, yaw: old.yaw - across / 150, pitch: old.pitch + down / 150 }));
  return (
    <div class="stage plain" ref={holder}>
      <canvas
        ref={canvas}
        role="img"
        aria-label="Wireframe"
        tabIndex={0}
        onPointerDown={(event) => {
          event.currentTarget.setPointerCapture(event.pointerId);
          setDragging(true);
        }}
        onLostPointerCapture={() => setDragging(false)}
        onPointerMove={(event) => dragging && turnBy(event.movementX, event.movementY)}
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
