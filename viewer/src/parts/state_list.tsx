// Nested JSON, such as a call's arguments, as an indented list of names and values.
import { useCapture } from "../data/capture";
import { floatText } from "../data/text";
import { ResourceLink } from "./links";

const isNested = (value: unknown): value is object =>
  typeof value === "object" && value !== null && (!Array.isArray(value) || value.some(isNested));

// The part of a constant's name that only repeats its type.
const typeWords =
  /\b(DXGI_FORMAT|D3D12_(\w*?_(MODE|FUNC|OP|MASK|FLAG|TYPE|VALUE)|BLEND|FILTER|RESOURCE_STATE)|VK_(\w*?_(MODE|OP|LAYOUT|FACTOR|STAGE_2|ACCESS_2|ASPECT)|FORMAT))_/g;

function Leaf({ name, value, at }: { name: string; value: unknown; at?: number }) {
  const { resources } = useCapture();
  if (
    typeof value === "number" &&
    /^p[A-Z]|([bB]uffer|[iI]mage)$/.test(name) &&
    resources.has(value)
  )
    return <ResourceLink id={value} at={at} />;
  const text = (each: unknown) =>
    typeof each === "number" && !Number.isInteger(each)
      ? floatText(each)
      : String(each).replace(typeWords, "");
  return <>{Array.isArray(value) ? value.map(text).join(", ") || "none" : text(value)}</>;
}

export function StateList({ state, at }: { state: object; at?: number }) {
  const entries = Object.entries(state).flatMap(([name, value]): [string, unknown][] =>
    Array.isArray(value) && isNested(value)
      ? value.map((each, index) => [`${name}[${index}]`, each])
      : [[name, value]],
  );
  return (
    <dl class="facts">
      {entries.map(([name, value]) => (
        <div class={isNested(value) ? "nested" : undefined}>
          <dt>{name}</dt>
          <dd>
            {isNested(value) ? (
              <StateList state={value} at={at} />
            ) : (
              <span class="mono">
                <Leaf name={name} value={value} at={at} />
              </span>
            )}
          </dd>
        </div>
      ))}
    </dl>
  );
}
