// One draw or write over a texel, with its fragments.
import { useCapture } from "../data/capture";
import type { Sourced } from "../data/runtime";
import { countText, floatText } from "../data/text";
import { EventLink } from "../parts/links";
import { Some } from "../parts/panels";
import { linkTo, type Settings } from "../route";
import { Channels, channelTexts, type Numbers } from "./readout";
import type { Point } from "./texels";

interface Fragment {
  primitive: number | null;
  instance: number | null;
  depth: number | string | null;
  front_facing: boolean;
  result: string;
  output: Numbers | null;
  after: Numbers | null;
}

interface Change {
  before: number | string | null;
  after: number | string;
}

/** docs/history.md explains the fields. */
export interface PixelDraw extends Sourced {
  event: number;
  command: number | null;
  call: string;
  kind: string;
  pass: number | null;
  markers: string[];
  format: string | null;
  channels: string;
  before: Numbers | null;
  after: Numbers | null;
  changed: boolean | null;
  depth: Change | null;
  stencil: Change | null;
  fragments: Fragment[] | null;
  note: string | null;
}

const resultNames: Record<string, string> = {
  passed: "passed",
  culling: "culled",
  scissor: "failed scissor",
  sample_mask: "failed sample mask",
  discard: "discarded",
  discard_or_sample_mask: "discarded or masked",
  depth_bounds: "failed depth bounds",
  stencil: "failed stencil",
  depth: "failed depth",
};

const numberText = (value: number | string | null) =>
  typeof value === "number" ? floatText(value) : (value ?? "unknown");

function Values({
  label,
  draw,
  values,
  channels = draw.channels,
}: {
  label: string;
  draw: PixelDraw;
  values: Numbers | null;
  channels?: string;
}) {
  return (
    values && (
      <div class="labelled">
        <span class="dim">{label}</span>
        <Channels values={channelTexts(values, channels, draw.format ?? "")} />
      </div>
    )
  );
}

function FragmentRow({
  draw,
  fragment,
  point,
  target,
}: {
  draw: PixelDraw;
  fragment: Fragment;
  point: Point;
  target: Settings;
}) {
  const { primitive, instance, depth, result, output } = fragment;
  const mesh = {
    event: draw.event,
    command: draw.command,
    tab: "mesh",
    vertices: "out",
    primitive,
    instance,
    ...point,
  };
  const style = result === "passed" ? "identical" : result === "unknown" ? "gap" : "differs";
  return (
    <li>
      <span class="ends">
        <a href={linkTo("event", mesh)}>
          {primitive === null ? "Its primitive" : `Primitive ${primitive}`}
          {instance ? ` of instance ${instance}` : ""}
        </a>
        <span>
          {(output || result === "discard") && (
            <a
              href={linkTo("debug", {
                event: draw.event,
                command: draw.command,
                stage: "ps",
                ...point,
                instance,
                primitive,
                ...target,
              })}
              title="Step through its pixel shader"
            >
              debug
            </a>
          )}{" "}
          <span class={`badge ${style}`}>{resultNames[result] ?? "unknown"}</span>
        </span>
      </span>
      <span class="dim">
        {fragment.front_facing ? "front" : "back"} face
        {depth !== null && `, depth ${numberText(depth)}`}
      </span>
      <Values label="shader" draw={draw} values={output} channels="RGBA" />
      {(draw.fragments?.length ?? 0) > 1 && result === "passed" && (
        <Values label="after" draw={draw} values={fragment.after} />
      )}
    </li>
  );
}

interface Props {
  draw: PixelDraw;
  point: Point;
  /** The texel's resource, and its part of that. */
  target: Settings;
  current: boolean;
  imageLink: string;
}

export function PixelDrawRow({ draw, point, target, current, imageLink }: Props) {
  const { transfers } = useCapture();
  const { event, command, fragments, changed } = draw;
  const noun = draw.kind === "draw" ? "Draw" : transfers.has(event) ? draw.call : "Event";
  const title = `${noun} ${event}${command === null ? "" : `, command ${command}`}`;
  const change = (name: string, each: Change | null) =>
    each && (
      <div class="labelled">
        <span class="dim">{name}</span>
        <span class="mono">
          {numberText(each.before)}
          {each.before !== each.after && ` → ${numberText(each.after)}`}
        </span>
      </div>
    );
  return (
    <div class="pixel-draw" role="group" aria-label={title} aria-current={current}>
      <span class="ends">
        <span>
          <EventLink id={event} command={command}>
            <b>{title}</b>
          </EventLink>{" "}
          <span class="dim">{draw.markers.at(-1)}</span>
        </span>
        <span>
          <a href={imageLink} title="Show the image after it">
            image
          </a>{" "}
          <span class={changed ? "badge changed" : changed === null ? "badge gap" : "dim"}>
            {changed ? "changed" : changed === null ? "unknown" : "same"}
          </span>
        </span>
      </span>
      {changed !== false && [
        <Values label="before" draw={draw} values={draw.before} />,
        <Values label="after" draw={draw} values={draw.after} />,
      ]}
      {change("depth", draw.depth)}
      {change("stencil", draw.stencil)}
      {draw.note && <p class="lack">{draw.note}</p>}
      {fragments && fragments.length > 0 && (
        <ol aria-label={countText(fragments.length, "fragment")}>
          <Some items={fragments} count={6}>
            {(fragment) => (
              <FragmentRow draw={draw} fragment={fragment} point={point} target={target} />
            )}
          </Some>
        </ol>
      )}
    </div>
  );
}
