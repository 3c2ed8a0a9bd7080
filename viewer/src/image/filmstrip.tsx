// A row of pictures to choose from.
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { useCapture, type Copy } from "../data/capture";
import { copyTitle, partText, resourceName } from "../data/lookup";

import { useKeys } from "../parts/keys";
import { useSize } from "../parts/size";
import { go } from "../route";
import { Thumbnail } from "./thumbnail";

const frameWidth = 124;

interface Props {
  copies: Copy[];
  current?: Copy;
  link: (copy: Copy) => string;
  badges: (copy: Copy) => ComponentChildren;
}

export function Filmstrip({ copies, current, link, badges }: Props) {
  const capture = useCapture();
  const strip = useRef<HTMLElement>(null);
  const { width } = useSize(strip);
  const [scroll, setScroll] = useState(0);
  const index = current ? copies.indexOf(current) : -1;
  const step = (by: number) => () => {
    const next = copies[index + by];
    if (next) go(link(next));
  };
  useKeys({ "[": step(-1), "]": step(1) });
  useLayoutEffect(() => {
    if (!strip.current || index < 0 || width === 0) return;
    const [least, most] = [(index + 1.5) * frameWidth - width, (index - 0.5) * frameWidth];
    strip.current.scrollLeft = Math.min(Math.max(strip.current.scrollLeft, least), most);
  }, [index, width]);

  const first = Math.max(Math.floor(scroll / frameWidth) - 2, 0);
  return (
    <nav
      class="filmstrip"
      aria-label="Passes"
      ref={strip}
      onScroll={(event) => setScroll(event.currentTarget.scrollLeft)}
      onWheel={(event) => (event.currentTarget.scrollLeft += event.deltaY)}
    >
      <div style={{ width: copies.length * frameWidth + 8, paddingLeft: first * frameWidth + 4 }}>
        {copies.slice(first, first + Math.ceil(width / frameWidth) + 5).map((copy) => {
          const title = copyTitle(capture, copy);
          const detail =
            `${resourceName(capture, copy.resource, copy.event)} ${partText(capture, copy)}`.trim();
          return (
            <a
              key={copy}
              href={link(copy)}
              style={{ width: frameWidth }}
              aria-current={copy === current}
              tabIndex={copy === (current ?? copies[first]) ? 0 : -1}
              title={`${title}: ${detail}, after event ${copy.event}`}
            >
              <Thumbnail copy={copy} />
              <span class="badges">{badges(copy)}</span>
              <b>{title}</b> <span class="dim">{detail}</span>
            </a>
          );
        })}
      </div>
    </nav>
  );
}
