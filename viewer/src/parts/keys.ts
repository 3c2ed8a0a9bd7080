// Keys that work anywhere on the page, except while the user types.
import { useEffect, useRef } from "preact/hooks";

export function useKeys(actions: Record<string, (() => void) | undefined>): void {
  const latest = useRef(actions);
  latest.current = actions;
  useEffect(() => {
    const listen = (event: KeyboardEvent) => {
      const typing = (event.target as Element).matches(
        "input:not([type=checkbox]), textarea, select",
      );
      if (typing || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey)
        return;
      const action = latest.current[event.key];
      if (!action) return;
      event.preventDefault();
      action();
    };
    addEventListener("keydown", listen);
    return () => removeEventListener("keydown", listen);
  }, []);
}
