// One texel through the frame: the live value after each pass, and each draw.
import { askJson } from "../data/api";
import { groupBy, useCapture, type Copy } from "../data/capture";
import { momentLink, sliceOf, type MissingWrite } from "../data/held";
import { useLoad } from "../data/load";
import { copySettings, copyTitle } from "../data/lookup";
import { useRedo } from "../data/runtime";
import { EventLink } from "../parts/links";
import { Await, Empty, Failure, Section, Some } from "../parts/panels";
import { AllowRuntime, Doubts, SourceBadge } from "../parts/runtime";
import { linkTo, linkWith } from "../route";
import { PixelDrawRow, type PixelDraw } from "./pixel_draws";
import { Channels, channelTexts, type Numbers } from "./readout";
import type { Point } from "./texels";

interface Step {
  checkpoint: number | null;
  contents: number | null;
  format: string;
  channels: string;
  value: Numbers | null;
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
  event?: number;
  command?: number;
}

const drawsAtOnce = 50;

export function PixelHistory(props: Props) {
  const capture = useCapture();
  const redo = useRedo();
  const { file } = capture;
  const { copy: current, point, sample, format } = props;
  const image = sliceOf(current, props.z);
  const { resource, mip, slice, plane } = image;
  const [x, y] = [point?.x, point?.y];
  const history = useLoad(
    (signal) =>
      x === undefined
        ? undefined
        : askJson<History>(
            "pixel",
            { file, resource, x, y, mip, slice, plane, sample, format },
            { signal },
          ),
    [file, resource, x, y, mip, slice, plane, sample, format],
  );
  const draws = useLoad(
    (signal) =>
      x === undefined || !redo
        ? undefined
        : askJson<{ draws: PixelDraw[] }>(
            "pixel",
            { file, resource, x, y, mip, slice, plane, sample, format, redo, draws: 1 },
            { signal },
          ),
    [file, resource, x, y, mip, slice, plane, sample, format, redo],
  );
  const target = {
    resource,
    mip: mip || null,
    slice: slice || null,
    plane: plane || null,
    sample: sample || null,
  };
  const end = current.table === "checkpoint" && current.kind !== "input" ? "after" : "event";
  const moment =
    props.event === undefined
      ? { [end]: current.event }
      : { after: props.event, command: props.command };
  const copies = capture.copiesOfResource.get(resource) ?? [];
  const copyOf = (step: Step) => copies.find((each) => each.id === step[each.table]);
  const linkOf = (copy: Copy, event?: number, command?: number | null) =>
    linkWith({
      ...copySettings(copy),
      z: slice - copy.slice - copy.start || null,
      format,
      event,
      command,
      show: null,
    });

  const stepView = (step: Step, copy: Copy) => (
    <a
      class="step"
      aria-current={copy === current}
      href={linkOf(copy)}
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
      <Channels
        values={
          step.value
            ? channelTexts(step.value, step.channels, step.format)
            : [["Bytes", step.bytes]]
        }
      />
    </a>
  );

  /** The work that led up to a copy. What the copy itself shows whole is not said twice. */
  const drawsView = (all: PixelDraw[] = [], copy?: Copy) => {
    const listed = all.filter(
      (draw) =>
        draw.kind === "draw" ||
        draw.kind === "pass" ||
        all.length > 1 ||
        draw.event !== (copy?.writer ?? copy?.event),
    );
    if (!point || listed.length === 0) return null;
    const replays = listed.flatMap((draw) => draw.replay ?? []);
    const replay =
      replays.find((each) => each.agrees === false) ??
      replays.find((each) => !each.agrees) ??
      replays[0];
    const imageLink = ({ event, command, pass }: PixelDraw) =>
      copy && pass !== null && pass === copy.pass
        ? linkOf(copy, event, command)
        : momentLink(
            image,
            { after: event, command: command ?? undefined },
            { ...point, sample: sample || null, format },
          );
    return (
      <div class="pixel-draws">
        <Some items={listed} count={drawsAtOnce}>
          {(draw) => (
            <PixelDrawRow
              draw={draw}
              point={point}
              target={target}
              imageLink={imageLink(draw)}
              current={
                draw.event === props.event && (props.command ?? draw.command) === draw.command
              }
            />
          )}
        </Some>
        {replay && [<SourceBadge replay={replay} />, <Doubts replay={replay} />]}
      </div>
    );
  };

  const stepsView = ({ history, missing }: History) => {
    const holders = history.map(copyOf);
    const isPast = (draw: PixelDraw) => (copy?: Copy) =>
      copy &&
      draw.event < copy.event + Number(copy.table === "checkpoint" && copy.kind !== "input");
    const drawsOfStep = groupBy(draws.value?.draws ?? [], (draw) =>
      holders.findIndex(isPast(draw)),
    );
    const isRedone = (event: number) =>
      draws.value?.draws.some((draw) => draw.event === event && draw.after);
    const missingBefore = (index: number) =>
      missing
        .filter(({ step, event }) => step === index && !isRedone(event))
        .map(({ event, reason }) => (
          <p class="step">
            <span class="badge gap">unknown</span> <EventLink id={event}>{reason}</EventLink>
          </p>
        ));
    return [
      history.map((step, index) => {
        const copy = holders[index];
        return [
          missingBefore(index),
          copy && stepView(step, copy),
          drawsView(drawsOfStep.get(index), copy),
        ];
      }),
      missingBefore(history.length),
      drawsView(drawsOfStep.get(-1)),
    ];
  };
  return (
    <Section
      title="Pixel history"
      note={
        point && [
          `${x}, ${y} · `,
          <a
            href={linkTo("why", { ...target, ...point, ...moment })}
            title="Who wrote it, and from what"
          >
            why
          </a>,
        ]
      }
    >
      {!point && <Empty>Click a texel to see what changed it.</Empty>}
      <Await data={history}>{stepsView}</Await>
      {point && redo && draws.busy && <p class="empty late">Finding the draws…</p>}
      {draws.error && <Failure message={draws.error} />}
      {point &&
        (!redo ||
          draws.value?.draws.some(({ note, replay }) => note ?? replay?.agrees === false)) && (
          <AllowRuntime purpose="find all the draws and their fragments" />
        )}
    </Section>
  );
}
