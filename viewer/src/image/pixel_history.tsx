// One texel through the frame.
import { askJson } from "../data/api";
import { useCapture, type Copy } from "../data/capture";
import type { MissingWrite } from "../data/held";
import { useLoad } from "../data/load";
import { copySettings, copyTitle } from "../data/lookup";
import { floatText } from "../data/text";
import { EventLink } from "../parts/links";
import { Await, Empty, Section } from "../parts/panels";
import { linkWith } from "../route";
import { Channels } from "./readout";
import type { Point } from "./texels";

interface Step {
  checkpoint: number | null;
  contents: number | null;
  format: string;
  channels: string;
  value: (number | string)[] | null;
  bytes: string;
  changed: boolean | null;
}

interface History {
  history: Step[];
  /** `step` is how many steps lie before the write. */
  missing: (MissingWrite & { step: number })[];
}

interface Props {
  copy: Copy;
  point?: Point;
  z: number;
  sample: number;
  format?: string | null;
}

export function PixelHistory(props: Props) {
  const capture = useCapture();
  const { file } = capture;
  const { copy: current, point, sample, format } = props;
  const { resource, mip, plane } = current;
  const slice = current.slice + current.start + props.z;
  const [x, y] = [point?.x, point?.y];
  const history = useLoad(
    () =>
      x === undefined
        ? undefined
        : askJson<History>("pixel", {
            file,
            resource,
            x,
            y,
            mip,
            slice,
            plane,
            sample,
            format,
          }),
    [file, resource, x, y, mip, slice, plane, sample, format],
  );
  const copies = capture.copiesOfResource.get(resource) ?? [];
  const stepView = (step: Step) => {
    const copy = copies.find((each) => each.id === step[each.table]);
    if (!copy) return null;
    const isInteger = /[US]INT/.test(step.format);
    const text = (value: number | string) =>
      typeof value === "number" && !isInteger ? floatText(value) : String(value);
    const values = step.value?.map((value, index): [string, string] => [
      step.channels.charAt(index),
      text(value),
    ]);
    return (
      <a
        class="step"
        aria-current={copy === current}
        href={linkWith({
          ...copySettings(copy),
          z: slice - copy.slice - copy.start || null,
          format,
          event: null,
          show: null,
        })}
        title={`Bytes: ${step.bytes}`}
      >
        <span class="ends">
          <span>
            <b>{copyTitle(capture, copy)}</b>{" "}
            <span class="dim">event {copy.writer ?? copy.event}</span>
          </span>
          {step.changed !== null && (
            <span class={step.changed ? "badge changed" : "dim"}>
              {step.changed ? "changed" : "same"}
            </span>
          )}
        </span>
        <Channels values={values ?? [["Bytes", step.bytes]]} />
      </a>
    );
  };
  const stepsView = ({ history, missing }: History) => {
    const missingBefore = (index: number) =>
      missing
        .filter(({ step }) => step === index)
        .map(({ event, reason }) => (
          <p class="step">
            <span class="badge gap">unknown</span> <EventLink id={event}>{reason}</EventLink>
          </p>
        ));
    return [
      history.map((step, index) => [missingBefore(index), stepView(step)]),
      missingBefore(history.length),
    ];
  };
  return (
    <Section title="Pixel history" note={point && `${x}, ${y}`}>
      {!point && <Empty>Click a texel to see which passes changed it.</Empty>}
      <Await data={history}>{stepsView}</Await>
    </Section>
  );
}
