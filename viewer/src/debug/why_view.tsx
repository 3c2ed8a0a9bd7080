// Who wrote a texel or a word, and from what, followed back through the frame.
import { askJson } from "../data/api";
import { useCapture } from "../data/capture";
import { useLoad, type Loaded } from "../data/load";
import type { Sourced } from "../data/runtime";
import { countText } from "../data/text";
import { EventLink } from "../parts/links";
import { Await, Some } from "../parts/panels";
import { SourceBadge } from "../parts/runtime";
import { linkTo, queryString, type Route } from "../route";
import {
  debugLink,
  placeSettings,
  threadText,
  type Access,
  type Code,
  type Place,
  type Scalar,
} from "./trace";
import { AccessText, CodeText, Numbers, PlaceText } from "./values";

/** docs/cpu.md explains the fields. */
interface Why extends Sourced, Place, Code {
  kind: string;
  event: number | null;
  command: number | null;
  call: string | null;
  markers: string[];
  value: Scalar[] | null;
  shader: string | null;
  first_nan: Code | null;
  note: string | null;
  total_inputs: number;
  inputs: (Access & { fragments: number; from: Why | null })[];
}

export function useWhy(route: Route, depth?: number): Loaded<Why> {
  const { file } = useCapture();
  const query = queryString(route.settings);
  return useLoad(
    (signal) =>
      askJson<Why>(
        "why",
        { ...Object.fromEntries(new URLSearchParams(query)), file, depth, redo: 1 },
        { signal },
      ),
    [file, query, depth],
  );
}

function Writer({ why }: { why: Why }) {
  const { kind, event, command, first_nan: nan, inputs } = why;
  if (kind === "unknown") return <p class="lack">Its writer is unknown: {why.note}.</p>;
  if (event === null) return <p class="dim">It was there before the frame.</p>;
  if (kind === "cpu_write")
    return (
      <p class="dim">
        The CPU wrote it before event <EventLink id={event} />.
      </p>
    );
  const target = kind === "draw" ? { ...placeSettings(why), x: why.x, y: why.y } : {};
  const link = (code: Code) =>
    debugLink(code, why, { ...(code.stage === "ps" && target), instruction: code.instruction });
  return (
    <div class="writer" role="group" aria-label={`Event ${event}`}>
      <p>
        Written by{" "}
        {why.thread && [
          why.shader ? <a href={link(why)}>{threadText(why)}</a> : threadText(why),
          " in ",
        ]}
        <EventLink id={event} command={command}>
          <b>
            {why.call} {event}
          </b>
        </EventLink>{" "}
        <span class="dim">{why.markers.join(" › ")}</span> <SourceBadge replay={why.replay} />
      </p>
      {why.instruction !== null && (
        <p>
          <CodeText code={why} />
        </p>
      )}
      {nan && (
        <p>
          <a class="badge differs" href={link(nan)}>
            A NaN is made here
          </a>{" "}
          <CodeText code={nan} />
        </p>
      )}
      {why.note && <p class="lack">{why.note}</p>}
      <Some
        items={inputs.toSorted((a, b) => +!a.from - +!b.from)}
        count={Math.max(inputs.filter(({ from }) => from).length, 6)}
      >
        {(input) => (
          <div class="input">
            <p>
              <span class="dim">from</span> <AccessText access={input} event={event} />{" "}
              {!input.from && input.resource !== null && (
                <a
                  href={linkTo("why", {
                    ...placeSettings(input),
                    event,
                    command,
                    fragments: input.fragments || null,
                  })}
                >
                  why
                </a>
              )}
            </p>
            {input.from && <Writer why={input.from} />}
          </div>
        )}
      </Some>
      {why.total_inputs > inputs.length && (
        <p class="dim">
          {countText(why.total_inputs - inputs.length, "more input is", "more inputs are")} not
          listed.
        </p>
      )}
    </div>
  );
}

export function WhyView({ route }: { route: Route }) {
  return (
    <Await data={useWhy(route)}>
      {(why) => (
        <>
          <header class="heading">
            <h1>
              <PlaceText place={why} event={why.event} />
            </h1>
            {why.value && (
              <span>
                = <Numbers value={why.value} type="float" />
              </span>
            )}
          </header>
          <div class="scroller causes">
            <Writer why={why} />
          </div>
        </>
      )}
    </Await>
  );
}
