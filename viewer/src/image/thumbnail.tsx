// A small picture of a copy, fetched once it scrolls into sight.
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { useCapture, type Copy } from "../data/capture";
import { useLoad } from "../data/load";
import { loadTexels } from "./texels";
import { defaultTone, paint } from "./tone";

const longestSide = 192;

// Two at a time, which leaves the browser connections for what the user asks for.
const queues: Promise<unknown>[] = [Promise.resolve(), Promise.resolve()];
function inTurn<T>(work: () => Promise<T>): Promise<T> {
  const done = (queues.shift() as Promise<unknown>).then(work);
  queues.push(done.catch(() => undefined));
  return done;
}

export function Thumbnail({ copy, z, format }: { copy: Copy; z?: number; format?: string | null }) {
  const { file } = useCapture();
  const canvas = useRef<HTMLCanvasElement>(null);
  const [seen, setSeen] = useState(false);
  useEffect(() => {
    const observer = new IntersectionObserver((entries) => {
      if (entries.some((entry) => entry.isIntersecting)) setSeen(true);
    });
    if (canvas.current) observer.observe(canvas.current);
    return () => observer.disconnect();
  }, []);
  const { value, error } = useLoad(
    () =>
      seen ? inTurn(() => loadTexels(file, copy, { fit: longestSide, z, format })) : undefined,
    [seen, file, copy, z, format],
  );
  useLayoutEffect(() => {
    if (!canvas.current) return;
    canvas.current.width = value?.width ?? 0;
    canvas.current.height = value?.height ?? 0;
    if (value) canvas.current.getContext("2d")?.drawImage(paint(value, defaultTone(value)), 0, 0);
  }, [value]);
  return (
    <canvas class="thumbnail" ref={canvas} title={error} aria-busy={seen && !value && !error} />
  );
}
