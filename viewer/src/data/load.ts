// Lets a component wait for data.
import { useEffect, useState } from "preact/hooks";

export interface Loaded<T> {
  /** The answer to the present question, and never to an earlier one. */
  value?: T;
  error?: string;
  busy: boolean;
  /** The latest answer to any question. Only for what stays true, such as a map by event. */
  latest?: T;
}

/** Runs `load` whenever `inputs` change. A late answer to an older question is dropped. */
export function useLoad<T>(
  load: (signal: AbortSignal) => Promise<T> | undefined,
  inputs: unknown[],
): Loaded<T> {
  const [state, setState] = useState<Loaded<T> & { inputs?: unknown[] }>({ busy: true });
  useEffect(() => {
    const leaving = new AbortController();
    const { signal } = leaving;
    const promise = load(signal);
    if (!promise) setState({ inputs, busy: false });
    promise?.then(
      (value) => !signal.aborted && setState({ inputs, value, latest: value, busy: false }),
      (error: Error) => !signal.aborted && setState({ inputs, error: error.message, busy: false }),
    );
    return () => leaving.abort();
    // eslint-disable-next-line react-hooks/exhaustive-deps -- checked where useLoad is called
  }, inputs);
  const answers = state.inputs?.every((input, index) => Object.is(input, inputs[index]));
  return answers ? state : { busy: true, latest: state.latest };
}
