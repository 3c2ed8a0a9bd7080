// One texel through the frame.
import { askJson } from "../data/api";
import { useCapture, type Copy } from "../data/capture";
import { useLoad } from "../data/load";
import { copySettings, copyTitle } from "../data/lookup";
import { floatText } from "../data/text";
import { Await, Empty, Section } from "../parts/panels";
import { linkWith } from "../route";
import { Channels } from "./readout";
import type { Point } from "./texels";

interface Step {
  checkpoint: number | null;
  contents: number | null;
  channels: string;
  value: (number | string)[] | null;
  bytes: string;
  changed: boolean | null;
}

export function PixelHistory(props: { copy: Copy; point?: Point; z: number; sample: number }) {
  const capture = useCapture();
  const { file } = capture;
  const { copy: current, point, sample } = props;
  const { resource, mip, plane } = current;
  const slice = current.slice + current.start + props.z;
  const [x, y] = [point?.x, point?.y];
  const history = useLoad(
    () =>
      x === undefined
        ? undefined
        : askJson<{ history: Step[] }>("pixel", {
            file,
            resource,
            x,
            y,
            mip,
            slice,
            plane,
            sample,
          }),
    [file, resource, x, y, mip, slice, plane, sample],
  );
  const copies = capture.copiesOfResource.get(resource) ?? [];
  const stepView = (step: Step) => {
    const copy = copies.find((each) => each.id === step[each.table]);
    if (!copy) return null;
    const isInteger = /[US]INT/.test(copy.format ?? "");
    const text = (value: number | string) =>
      typeof value === "number" && !isInteger ? floatText(value) : String(value);
    return (
      <a
        class="step"
        aria-current={copy === current}
        href={linkWith({ ...copySettings(copy), event: null, show: null })}
        title={`Bytes: ${step.bytes}`}
      >
        <span class="ends">
          <span>
            <b>{copyTitle(capture, copy)}</b> <span class="dim">event {copy.event}</span>
          </span>
          {step.changed !== null && (
            <span class={step.changed ? "badge changed" : "dim"}>
              {step.changed ? "changed" : "same"}
            </span>
          )}
        </span>
        <Channels
          values={
            step.value?.map((value, index) => [step.channels.charAt(index), text(value)]) ?? []
          }
        />
      </a>
    );
  };
  return (
    <Section title="Pixel history" note={point && `${x}, ${y}`}>
      {!point && <Empty>Click a texel to see which passes changed it.</Empty>}
      <Await data={history}>{(value) => value.history.map(stepView)}</Await>
    </Section>
  );
}
