// How an image's values are spread over the range on show.
import { useMemo } from "preact/hooks";
import { countText, floatText, roughText } from "../data/text";
import { Section } from "../parts/panels";
import { channelIndex, extremes, type Texels } from "./texels";
import type { Tone } from "./tone";

// 256 values of an 8-bit channel fall evenly into these.
const bins = 128;
const height = 40;

function outlineOf({ values }: Texels, channel: string, from: number, to: number): string {
  const counts = new Uint32Array(bins);
  const scale = (bins - 1e-3) / (to - from);
  for (let at = channelIndex(channel); at < values.length; at += 4) {
    const bin = ((values[at] as number) - from) * scale;
    if (bin >= 0 && bin < bins) (counts[bin | 0] as number)++;
  }
  const scaleUp = height / Math.log1p(values.length / 4);
  const steps = [...counts].map(
    (count) => `V${(height - Math.log1p(count) * scaleUp).toFixed(1)}h1`,
  );
  return `M0 ${height}${steps.join("")}V${height}z`;
}

export function Histogram({ texels, tone }: { texels: Texels; tone: Tone }) {
  const { channels } = tone;
  const [from, to] = [tone.black / 2 ** tone.exposure, tone.white / 2 ** tone.exposure];
  const outlines = useMemo(
    () => [...channels].map((channel) => [channel, outlineOf(texels, channel, from, to)]),
    [texels, channels, from, to],
  );
  const spreads = useMemo(
    () => [...texels.channels].map((channel) => ({ channel, ...extremes(texels, channel) })),
    [texels],
  );
  const total = (kind: "nans" | "infinities") => spreads.reduce((sum, each) => sum + each[kind], 0);
  const exact = texels.type === "float32" ? floatText : String;
  return (
    <Section title="Histogram" note="log scale">
      <svg class="histogram" viewBox={`0 0 ${bins} ${height}`} preserveAspectRatio="none">
        {outlines.map(([channel, outline]) => (
          <path class={`channel-${channel}`} d={outline} />
        ))}
      </svg>
      <p class="ends mono dim">
        <span>{roughText(from)}</span>
        <span>{roughText(to)}</span>
      </p>
      <div class="spreads mono">
        {spreads.map(({ channel, least, most }) => (
          <>
            <b class={`channel-${channel}`}>{channel}</b>
            <span>
              <span class="dim">min </span>
              {exact(least)}
            </span>
            <span>
              <span class="dim">max </span>
              {exact(most)}
            </span>
          </>
        ))}
      </div>
      {total("nans") + total("infinities") > 0 && (
        <p class="notice bad">
          {countText(total("nans"), "NaN")} and{" "}
          {countText(total("infinities"), "infinity", "infinities")}
        </p>
      )}
    </Section>
  );
}
