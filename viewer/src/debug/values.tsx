// The values and the uses of memory that the debugger and the Why view list.
import { scalarText } from "../draw/value_cell";
import { ResourceLink } from "../parts/links";
import { Table } from "../parts/panels";
import type { Access, Code, Named, Place, Scalar } from "./trace";

export function Numbers({ value, type }: { value: Scalar | (Scalar | null)[]; type: string }) {
  return (
    <span class="mono">
      {[value]
        .flat()
        .map((each, index) => [
          index > 0 && ", ",
          <span class={/^(NaN|-?Infinity)$/.test(String(each)) ? "bad" : undefined}>
            {each === null ? "–" : scalarText(each, type)}
          </span>,
        ])}
    </span>
  );
}

export function PlaceText({ place, event }: { place: Place; event: number | null }) {
  if (place.resource === null) return null;
  const parts = (["mip", "slice", "plane", "sample"] as const)
    .filter((part) => place[part])
    .map((part) => `, ${part} ${place[part]}`);
  return (
    <>
      <ResourceLink id={place.resource} at={event} /> at{" "}
      {place.byte === undefined ? `${place.x}, ${place.y}${parts.join("")}` : `byte ${place.byte}`}
    </>
  );
}

export function AccessText({ access, event }: { access: Access; event: number | null }) {
  const { name, register, descriptor, vertex, offset, resource, outside, value, type } = access;
  return (
    <>
      <b
        class="mono"
        title={[register, descriptor !== null && `slot ${descriptor} of the heap`]
          .filter(Boolean)
          .join(", ")}
      >
        {name || register}
      </b>
      {vertex !== undefined && ` of vertex ${vertex}`}{" "}
      <span class="dim">
        {resource === null ? (
          offset !== null && `at byte ${offset}`
        ) : (
          <PlaceText place={access} event={event} />
        )}
      </span>{" "}
      {outside ? (
        <span class="badge differs">out of bounds</span>
      ) : (
        value && ["= ", <Numbers value={value} type={type} />]
      )}
    </>
  );
}

export function CodeText({ code }: { code: Code }) {
  return (
    <code>
      <span class="dim">
        {code.line === null ? `instruction ${code.instruction}` : `${code.file}:${code.line}`}
      </span>{" "}
      {code.hlsl ?? code.text}
    </code>
  );
}

interface Props<T> {
  values: T[];
  isNew?: (value: T) => boolean;
  onPick: (name: string) => void;
}

export function NamedValues<T extends Named>({ values, isNew, onPick }: Props<T>) {
  return (
    <Table
      rows={values}
      atOnce={12}
      isSelected={isNew}
      columns={[
        {
          title: "Name",
          style: "mono",
          cell: ({ name }) => (
            <button class="link" title="Show it in the other lanes" onClick={() => onPick(name)}>
              {name}
            </button>
          ),
        },
        {
          title: "Value",
          cell: ({ value, type, bits }) => (
            <span title={bits}>
              <Numbers value={value} type={type} />
            </span>
          ),
        },
        { title: "Type", style: "dim", cell: ({ type }) => type },
      ]}
    />
  );
}
