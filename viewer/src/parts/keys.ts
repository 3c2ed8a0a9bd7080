// Keys that work anywhere on the page, except while the user types or a dialog is open.
import { useEffect, useRef } from "preact/hooks";

const fields = "input:not([type=checkbox]), textarea, select";

addEventListener("keydown", ({ key, target }) => {
  if (key === "Escape" && target instanceof HTMLElement && target.matches(fields)) target.blur();
});

/** Letters are given in lower case, and act in both. */
export function useKeys(actions: Record<string, (() => void) | undefined>): void {
  const latest = useRef(actions);
  latest.current = actions;
  useEffect(() => {
    const listen = (event: KeyboardEvent) => {
      const typing = (event.target as Element).matches(fields);
      if (typing || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey)
        return;
      if (event.key !== "?" && document.querySelector("dialog[open]")) return;
      const action = latest.current[event.key.toLowerCase()];
      if (!action) return;
      event.preventDefault();
      action();
    };
    addEventListener("keydown", listen);
    return () => removeEventListener("keydown", listen);
  }, []);
}
