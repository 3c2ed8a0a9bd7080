// The source or the instructions of a shader, with its breakpoints and the line that runs next.
import { useEffect, useRef } from "preact/hooks";
import { coloured } from "../draw/shader_text";

export interface ListedLine {
  stop: string;
  number: number;
  text: string;
}

interface Props {
  label: string;
  lines: ListedLine[];
  current?: string;
  /** The stops that the thread comes to. */
  reached: Set<string | undefined>;
  breakpoints: string[];
  onToggle: (stop: string) => void;
}

const mostLines = 4000;

export function Listing({ label, lines, current, reached, breakpoints, onToggle }: Props) {
  const marked = useRef<HTMLLIElement>(null);
  useEffect(() => {
    const box = marked.current?.closest(".scroller")?.getBoundingClientRect();
    const own = marked.current?.getBoundingClientRect();
    if (box && own && (own.top < box.top || own.bottom > box.bottom))
      marked.current?.scrollIntoView({ block: "center" });
  }, [current, lines]);
  const place = lines.findIndex(({ stop }) => stop === current);
  const half = mostLines / 2;
  const first = Math.max(Math.floor(place / half - 0.5), 0) * half;
  return (
    <ol class="listing mono" aria-label={label}>
      {lines.slice(first, first + mostLines).map(({ stop, number, text }) => (
        <li
          key={stop}
          ref={stop === current ? marked : undefined}
          aria-current={stop === current}
          class={reached.has(stop) ? undefined : "passed-over"}
        >
          <button
            aria-label={`Breakpoint at ${number}`}
            aria-pressed={breakpoints.includes(stop)}
            disabled={!reached.has(stop)}
            tabIndex={-1}
            onClick={() => onToggle(stop)}
          >
            {number}
          </button>
          <span>{label === "Source" ? text : coloured(text)}</span>
        </li>
      ))}
      {lines.length > mostLines && (
        <li class="dim">Only the {mostLines} lines around this one are shown.</li>
      )}
    </ol>
  );
}
