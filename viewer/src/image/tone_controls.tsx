// The controls for channels, range, exposure and marks.
import { useState } from "preact/hooks";
import { floatText } from "../data/text";
import { NumberField, Toggle } from "../parts/controls";
import { useKeys } from "../parts/keys";
import { adjust } from "../route";
import type { Texels } from "./texels";
import { fittedRange, noTone, type Tone } from "./tone";

export function ToneControls({ texels, tone }: { texels: Texels; tone: Tone }) {
  const toggle = (channel: string) => {
    const rest = tone.channels.replace(channel, "");
    adjust({ channels: (rest === tone.channels ? rest + channel : rest) || null });
  };
  const solo = (channel: string) => () =>
    adjust({ channels: tone.channels === channel ? null : channel });
  useKeys({ r: solo("R"), g: solo("G"), b: solo("B"), a: solo("A") });
  // Reset also drops what was typed and refused.
  const [resets, setResets] = useState(0);
  const reset = () => {
    setResets(resets + 1);
    adjust(noTone);
  };
  const number = (label: string, name: "black" | "white" | "exposure") => (
    <NumberField
      key={`${name} ${resets}`}
      label={label}
      value={floatText(tone[name])}
      onChange={(value) => adjust({ [name]: value })}
    />
  );
  return (
    <>
      <span class="segments" role="group" aria-label="Channels">
        {[..."RGBA"].map((channel) => (
          <button
            class={`channel-${channel}`}
            disabled={!texels.channels.includes(channel)}
            aria-pressed={tone.channels.includes(channel)}
            title={`The ${channel} key shows it alone`}
            onClick={() => toggle(channel)}
          >
            {channel}
          </button>
        ))}
      </span>
      {number("Range", "black")}
      {number("to", "white")}
      {number("Exposure", "exposure")}
      <span class="segments">
        <button
          title="From the least value to the greatest"
          onClick={() => adjust({ ...fittedRange(texels, tone.channels), exposure: null })}
        >
          Auto
        </button>
        <button onClick={reset}>Reset</button>
      </span>
      <span class="segments">
        <Toggle
          label="sRGB"
          title="Take values as linear light"
          on={tone.gamma}
          onChange={(on) => adjust({ gamma: +on })}
        />
        <Toggle
          label="NaN ∞"
          title="NaN in magenta, infinity in cyan"
          on={tone.marks}
          onChange={(on) => adjust({ marks: +on })}
        />
      </span>
    </>
  );
}
