// Asks leave to run a capture, shows the work that is going on, and names an answer's source.
import { useEffect, useState } from "preact/hooks";
import { ask, askJson, redoing } from "../data/api";
import { useCapture } from "../data/capture";
import { useIsAllowed, useSession, type Provenance, type RuntimeStatus } from "../data/runtime";
import { Failure } from "./panels";

const pollMs = 250;

/** Shown until the runtime is allowed. `purpose` ends the sentence "To ...". */
export function AllowRuntime({ purpose }: { purpose: string }) {
  const { file } = useCapture();
  const { runtime, refresh } = useSession();
  const [error, setError] = useState<string>();
  if (useIsAllowed()) return null;
  const allow = () =>
    ask("runtime", { file }, { body: "" }).then(refresh, (error: Error) => setError(error.message));
  return (
    <div class="allow">
      <p class="dim">
        To {purpose}, parts of the frame must run on the driver of the runtime “{runtime}”. That
        hands it this file's shaders, so do it only for a file that you trust.
      </p>
      <button onClick={allow}>Run this capture's shaders</button>
      {error && <Failure message={error} />}
    </div>
  );
}

/** Progress, and a way to stop, while any request waits for the runtime. */
export function RuntimeWork() {
  const [waiting, setWaiting] = useState(false);
  const [busy, setBusy] = useState<RuntimeStatus["busy"]>(null);
  useEffect(() => {
    redoing.onChange = () => setWaiting(redoing.count > 0);
    redoing.onChange();
  }, []);
  useEffect(() => {
    if (!waiting) return setBusy(null);
    const poll = () =>
      askJson<RuntimeStatus>("runtime", {}).then(
        (status) => setBusy(status.busy),
        () => setBusy(null),
      );
    const timer = setInterval(poll, pollMs);
    return () => clearInterval(timer);
  }, [waiting]);
  if (!waiting || !busy) return null;
  return (
    <span class="field work" role="group" aria-label="Work">
      <span>{busy.what}</span>
      {busy.total ? <progress value={busy.done} max={busy.total} /> : <progress />}
      <button onClick={() => ask("stop", {}, { body: "" }).catch(() => undefined)}>Stop</button>
    </span>
  );
}

function redoneText({ first_event: first, last_event: last, runtime, adapter }: Provenance) {
  return `${first === last ? `Event ${last} was` : `Events ${first} to ${last} were`} redone on ${runtime === "cpu" ? "the CPU" : `${runtime}, ${adapter}`}.`;
}

function closeness({ exact, error }: Provenance) {
  if (exact) return "";
  return error && error > 2 ** -8
    ? ` to within ${Math.ceil(error * 1000) / 10}%`
    : " within rounding";
}

/** With no `replay`, the bytes are those of the live run. */
export function SourceBadge({ replay }: { replay?: Provenance | null }) {
  if (!replay)
    return (
      <span class="badge identical" title="The GPU left these bytes in the live run">
        live
      </span>
    );
  const live = replay.checkpoint === null ? "the live run" : `checkpoint ${replay.checkpoint}`;
  const [style, verdict] =
    replay.agrees === null
      ? ["gap", "unconfirmed"]
      : replay.agrees
        ? ["identical", `agrees with ${live}${closeness(replay)}`]
        : ["differs", `differs from ${live}`];
  const unconfirmed = replay.agrees === null ? " No live checkpoint can confirm the result." : "";
  return (
    <span class={`badge ${style}`} title={redoneText(replay) + unconfirmed}>
      {replay.runtime === "cpu" ? "CPU" : "replay"} · {verdict}
    </span>
  );
}

/** What should make one distrust a redone answer. */
export function Doubts({ replay }: { replay?: Provenance | null }) {
  if (!replay) return null;
  return (
    <>
      {replay.agrees === false && (
        <p class="notice bad" role="status">
          <b>This may not be what the program had.</b> {redoneText(replay)} The result differs from
          {replay.checkpoint === null ? "the live run" : `the live checkpoint ${replay.checkpoint}`}
          .
        </p>
      )}
      {replay.doubts.map((doubt) => (
        <p class="notice">
          <b>In doubt:</b> {doubt}.
        </p>
      ))}
    </>
  );
}
