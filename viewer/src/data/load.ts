// Lets a component wait for data.
import { useEffect, useState } from "preact/hooks";

export interface Loaded<T> {
  /** The last value stays while the next one loads, so that nothing flickers. */
  value?: T;
  error?: string;
  busy: boolean;
}

/** Runs `load` whenever `inputs` change. A late answer to an older question is dropped. */
export function useLoad<T>(load: () => Promise<T> | undefined, inputs: unknown[]): Loaded<T> {
  const [state, setState] = useState<Loaded<T>>({ busy: true });
  useEffect(() => {
    let wanted = true;
    const promise = load();
    setState((old) => (promise ? { value: old.value, busy: true } : { busy: false }));
    promise?.then(
      (value) => wanted && setState({ value, busy: false }),
      (error: Error) => wanted && setState({ error: error.message, busy: false }),
    );
    return () => void (wanted = false);
    // eslint-disable-next-line react-hooks/exhaustive-deps -- checked where useLoad is called
  }, inputs);
  return state;
}
