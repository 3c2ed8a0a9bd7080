// A typed value, with a line for each row of a matrix or element of an array.
import { floatText } from "../data/text";
import type { Scalar, Value } from "./draw";

export function scalarText(value: Scalar, type: string): string {
  return typeof value === "number" && /^(float|half)/.test(type) ? floatText(value) : String(value);
}

interface Props {
  value: Value;
  type: string;
  /** To the writer of each scalar. */
  link?: (index: number) => string;
}

export function ValueCell({ value, type, link }: Props) {
  if (value === null) return <span class="dim">not captured</span>;
  const scalars = Array.isArray(value) ? value : [value];
  const columns = Number(/(\d)(\[\d+\])*$/.exec(type)?.[1] ?? Math.min(scalars.length, 4));
  return (
    <span
      class="scalars"
      style={{ gridTemplateColumns: `repeat(${columns}, minmax(14ch, max-content))` }}
    >
      {scalars.map((scalar, index) => (
        <span class={/^(NaN|-?Infinity)$/.test(String(scalar)) ? "bad" : undefined}>
          {link ? (
            <a class="cell" href={link(index)} title="Step through the thread that wrote it">
              {scalarText(scalar, type)}
            </a>
          ) : (
            scalarText(scalar, type)
          )}{" "}
        </span>
      ))}
    </span>
  );
}
