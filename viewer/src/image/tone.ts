// How exact values become colours on the screen.
import type { Route } from "../route";
import { paintOverlay, type Overlay } from "./overlay";
import { channelIndex, extremes, type Texels } from "./texels";

export interface Tone {
  /** Those on show. A lone one is grey. Alpha among others lets a chequerboard through. */
  channels: string;
  black: number;
  white: number;
  /** In stops. */
  exposure: number;
  /** Values are linear light, and are encoded as sRGB. */
  gamma: boolean;
  /** NaN and infinity get colours of their own. */
  marks: boolean;
}

/** Takes a tone out of an address. */
export const noTone = {
  channels: null,
  black: null,
  white: null,
  exposure: null,
  gamma: null,
  marks: null,
};

export function fittedRange(texels: Texels, channels: string): { black: number; white: number } {
  const { least, most } = extremes(texels, channels);
  if (least < most) return { black: least, white: most };
  return { black: Math.min(least, 0), white: Math.max(most, 1) };
}

const colourChannels = (texels: Texels) => texels.channels.replace("A", "") || "A";

export function defaultTone(texels: Texels): Tone {
  const channels = colourChannels(texels);
  const plain = { channels, black: 0, white: 1, exposure: 0, gamma: false, marks: true };
  if (texels.depth || texels.type !== "float32")
    return { ...plain, ...fittedRange(texels, channels) };
  if (texels.format.includes("SNORM")) return { ...plain, black: -1 };
  return { ...plain, gamma: texels.srgb || /FLOAT|UF16|SF16|SHAREDEXP/.test(texels.format) };
}

/** The greatest change is white, and gamma lifts the small ones into sight. */
export function differenceTone(texels: Texels, channels: string): Tone {
  const shown = channels.replace("A", "") || "A";
  const white = extremes(texels, shown).most || 1;
  return { channels: shown, black: 0, white, exposure: 0, gamma: true, marks: true };
}

/** The address's settings over `usual`. */
export function toneOfRoute(route: Route, texels: Texels, usual: Tone): Tone {
  const flag = (name: string) =>
    route.text(name) === undefined ? undefined : route.text(name) === "1";
  const asked = route.text("channels")?.toUpperCase() ?? "";
  return {
    channels:
      [...texels.channels].filter((each) => asked.includes(each)).join("") || usual.channels,
    black: route.number("black") ?? usual.black,
    white: route.number("white") ?? usual.white,
    exposure: route.number("exposure") ?? usual.exposure,
    gamma: flag("gamma") ?? usual.gamma,
    marks: flag("marks") ?? usual.marks,
  };
}

// A multiple of 255, so that 8-bit values come through exactly.
const steps = 255 * 64;
const levels = (curve: (part: number) => number) =>
  Uint8Array.from({ length: steps + 1 }, (_, step) => Math.round(255 * curve(step / steps)));
const linearLevels = levels((part) => part);
const srgbLevels = levels((part) =>
  part <= 0.0031308 ? 12.92 * part : 1.055 * part ** (1 / 2.4) - 0.055,
);

const nanColour = [255, 0, 255, 255];
const infinityColour = [0, 255, 255, 255];

export function paint(texels: Texels, tone: Tone, overlay?: Overlay): HTMLCanvasElement {
  const { values } = texels;
  const picture = new ImageData(texels.width, texels.height);
  const { data } = picture;
  const table = tone.gamma ? srgbLevels : linearLevels;
  const scale = (steps * 2 ** tone.exposure) / (tone.white - tone.black);
  const bias = 0.5 - (steps * tone.black) / (tone.white - tone.black);
  const lone = tone.channels.length === 1;
  const blends = !lone && tone.channels.includes("A") && texels.type === "float32";

  for (let output = 0; output < 3; ++output) {
    if (!lone && !tone.channels.includes("RGB".charAt(output))) continue;
    const input = lone ? channelIndex(tone.channels) : output;
    for (let at = 0; at < data.length; at += 4) {
      const step = (values[at + input] as number) * scale + bias;
      data[at + output] = table[step > 0 ? (step < steps ? step | 0 : steps) : 0] as number;
    }
  }
  for (let at = 3; at < data.length; at += 4)
    data[at] = blends ? 255 * (values[at] as number) : 255;
  for (const channel of tone.marks ? tone.channels : "") {
    for (let at = channelIndex(channel); at < values.length; at += 4) {
      const value = values[at] as number;
      if (!Number.isFinite(value))
        data.set(Number.isNaN(value) ? nanColour : infinityColour, at & ~3);
    }
  }

  if (overlay) paintOverlay(data, overlay);
  const canvas = document.createElement("canvas");
  canvas.width = texels.width;
  canvas.height = texels.height;
  canvas.getContext("2d")?.putImageData(picture, 0, 0);
  return canvas;
}
