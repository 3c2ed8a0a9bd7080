// A texel's exact values.
import { floatText } from "../data/text";
import { texelText, type Point, type Texels } from "./texels";

/** NaN and infinity come as text. */
export type Numbers = (number | string)[];

export function channelTexts(
  values: Numbers,
  channels: string,
  format: string,
): [string, string][] {
  const isInteger = /[US]INT$/.test(format) && !format.startsWith("D");
  return values.map((value, index) => [
    channels.charAt(index),
    typeof value === "number" && !isInteger ? floatText(value) : String(value),
  ]);
}

export function Channels({ values }: { values: [string, string][] }) {
  return (
    <span class="channels mono">
      {values.map(([channel, value]) => (
        <span>
          <b class={`channel-${channel}`}>{channel}</b> {value}{" "}
        </span>
      ))}
    </span>
  );
}

export function Readout({ texels, point }: { texels: Texels; point?: Point }) {
  if (!point) return <span class="dim">Point at a texel for its value; click to pick it.</span>;
  return (
    <output class="readout" aria-label="Texel">
      <span class="mono">{`${point.x}, ${point.y} `}</span>
      <Channels values={texelText(texels, point)} />
    </output>
  );
}
