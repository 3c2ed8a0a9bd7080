// Places a mesh's vertices in a box that the wireframe can turn.
import type { Geometry } from "./mesh";

/** How a position's four numbers are read: as they are, or as those of clip space. */
export type Space = "model" | "camera" | "screen";

export interface Screen {
  /** Its width over its height. */
  aspect: number;
  /** The sign of the y of clip space that points up on it. */
  up: number;
}

export interface Points {
  /** Three for each row, mostly between -1 and 1. NaN where there is none. */
  places: Float32Array;
  flat: boolean;
  /** About how far up the screen they go. */
  reach: number;
}

export function pointsOf({ positions }: Geometry, space: Space, { aspect, up }: Screen): Points {
  const places = new Float32Array((3 * positions.length) / 4);
  // A perspective projection leaves the distance in w. Any other leaves it in z.
  const isPerspective =
    space === "camera" && positions.some((w, at) => at % 4 === 3 && Number.isFinite(w) && w !== 1);
  for (let row = 0; 4 * row < positions.length; ++row) {
    const [x = NaN, y = NaN, z = NaN, w = NaN] = positions.subarray(4 * row, 4 * row + 4);
    if (space === "screen") places.set(w > 0 ? [x / w, (up * y) / w, 0] : [NaN, NaN, NaN], 3 * row);
    else if (space === "model") places.set([x, y, z], 3 * row);
    else places.set([x * aspect, up * y, isPerspective ? w : z], 3 * row);
  }
  if (space === "screen") return { places, flat: true, reach: 1 };
  const boxes = [0, 1, 2].map((axis) => {
    let [least, most] = [Infinity, -Infinity];
    for (let at = axis; at < places.length; at += 3) {
      const value = places[at] as number;
      if (Number.isFinite(value)) [least, most] = [Math.min(least, value), Math.max(most, value)];
    }
    return { middle: (least + most) / 2, half: (most - least) / 2 };
  });
  const radius = Math.max(...boxes.map((box) => box.half)) || 1;
  const [, height = 0, depth = 0] = boxes.map(
    (box, axis) => (box.half / radius) * (axis === 2 ? 0.6 : 1),
  );
  return {
    places: places.map((value, at) => (value - (boxes[at % 3]?.middle ?? 0)) / radius),
    flat: boxes[2]?.half === 0,
    reach: Math.max(height + depth, 0.25),
  };
}
