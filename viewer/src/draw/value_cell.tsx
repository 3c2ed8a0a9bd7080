// A typed value, with a line for each row of a matrix or element of an array.
import { floatText } from "../data/text";
import type { Scalar, Value } from "./draw";

export function scalarText(value: Scalar, type: string): string {
  return typeof value === "number" && /^(float|half)/.test(type) ? floatText(value) : String(value);
}

export function ValueCell({ value, type }: { value: Value; type: string }) {
  if (value === null) return <span class="dim">not captured</span>;
  const scalars = Array.isArray(value) ? value : [value];
  const columns = Number(/(\d)(\[\d+\])*$/.exec(type)?.[1] ?? Math.min(scalars.length, 4));
  return (
    <span
      class="scalars"
      style={{ gridTemplateColumns: `repeat(${columns}, minmax(14ch, max-content))` }}
    >
      {scalars.map((scalar) => (
        <span class={/^(NaN|-?Infinity)$/.test(String(scalar)) ? "bad" : undefined}>
          {scalarText(scalar, type)}{" "}
        </span>
      ))}
    </span>
  );
}
