// A list with a filter, from which one thing is shown beside it.
import { useEffect, useRef, useState } from "preact/hooks";
import { go } from "../route";
import { useKeys } from "./keys";
import { Empty } from "./panels";

export interface Choice {
  name: string;
  detail: string;
  /** What else the filter finds it by. */
  keywords: string;
  link: string;
  current: boolean;
}

const mostListed = 2000;

export function Chooser({ label, choices }: { label: string; choices: Choice[] }) {
  const [filter, setFilter] = useState("");
  const list = useRef<HTMLDivElement>(null);
  const words = filter.trim().toLowerCase();
  const matches = choices.filter(({ name, detail, keywords }) =>
    `${name} ${detail} ${keywords}`.toLowerCase().includes(words),
  );
  const index = matches.findIndex((choice) => choice.current);
  const step = (by: number) => () => {
    const next = matches[index + by];
    if (next) go(next.link);
  };
  useKeys({ "[": step(-1), "]": step(1) });
  useEffect(() => {
    list.current?.querySelector("[aria-current=true]")?.scrollIntoView({ block: "nearest" });
  }, [index]);
  return (
    <nav class="chooser" aria-label={label}>
      <div class="toolbar">
        <input
          type="search"
          aria-label={`Filter ${label.toLowerCase()}`}
          placeholder={`Filter ${label.toLowerCase()}`}
          value={filter}
          onInput={(event) => setFilter(event.currentTarget.value)}
        />
      </div>
      <div class="scroller" ref={list}>
        {matches.slice(0, mostListed).map(({ name, detail, link, current }) => (
          <a
            class="ends"
            href={link}
            aria-current={current}
            tabIndex={current || index < 0 ? 0 : -1}
          >
            <span>{name}</span> <span class="dim">{detail}</span>
          </a>
        ))}
        {matches.length === 0 && <Empty>Nothing matches.</Empty>}{" "}
        {matches.length > mostListed && <Empty>There are more. Type a filter to find them.</Empty>}
      </div>
    </nav>
  );
}
