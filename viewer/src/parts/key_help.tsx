// The list of keys, behind a button.
import { useRef } from "preact/hooks";
import { useKeys } from "./keys";

const keys: [string, string][] = [
  ["1 … 9", "Go to a view"],
  ["/", "Search the events"],
  ["E", "Go to the tree, where the arrows move and Enter opens"],
  ["I", "Go to the image"],
  ["Esc", "Leave a field"],
  ["[ ]", "Previous and next pass, resource or shader"],
  ["← ↑ ↓ →", "On an image, move the picked texel; with Shift, by ten"],
  ["+ - F Z", "Zoom in, zoom out, fit, actual size"],
  ["R G B A", "One channel alone"],
  ["X", "Before or after the pass or the draw"],
  ["O", "The next overlay"],
  ["N P C U !", "In the debugger: step, back, run, run back, first NaN"],
  ["T", "Light or dark"],
  ["?", "This list"],
];

export function KeyHelp() {
  const dialog = useRef<HTMLDialogElement>(null);
  const toggle = () =>
    dialog.current?.open ? dialog.current.close() : dialog.current?.showModal();
  useKeys({ "?": toggle });
  return (
    <>
      <button class="quiet" onClick={toggle}>
        Keys
      </button>
      <dialog ref={dialog} aria-label="Keys" onClick={toggle}>
        <h1>Keys</h1>
        <dl class="facts">
          {keys.map(([names, action]) => (
            <div>
              <dt>{names.split(" ").map((name) => (name === "…" ? "… " : <kbd>{name}</kbd>))}</dt>
              <dd>{action}</dd>
            </div>
          ))}
        </dl>
      </dialog>
    </>
  );
}
