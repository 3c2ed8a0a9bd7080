// The controls of a toolbar.
import { useEffect, useState } from "preact/hooks";

interface ChoiceProps<T> {
  label: string;
  value: T;
  options: [T, string][];
  onChange: (value: T) => void;
}

export function Segments<T>({ label, value, options, onChange }: ChoiceProps<T>) {
  return (
    <span class="segments" role="group" aria-label={label}>
      {options.map(([option, name]) => (
        <button aria-pressed={option === value} onClick={() => onChange(option)}>
          {name}
        </button>
      ))}
    </span>
  );
}

export function Menu<T>({ label, value, options, onChange }: ChoiceProps<T>) {
  const choose = (index: number) => {
    const option = options[index];
    if (option) onChange(option[0]);
  };
  return (
    <label class="field">
      <span>{label}</span>
      <select
        aria-label={label}
        value={options.findIndex(([option]) => option === value)}
        onChange={(event) => choose(event.currentTarget.selectedIndex)}
      >
        {options.map(([, name], index) => (
          <option value={index}>{name}</option>
        ))}
      </select>
    </label>
  );
}

interface FieldProps {
  label: string;
  value: string;
  placeholder?: string;
  wide?: boolean;
  onChange: (value: string) => void;
}

/** Tells of its text on Enter or on leaving, and keeps what is half typed until then. */
export function Field({ label, value, placeholder, wide, onChange }: FieldProps) {
  const [typed, setTyped] = useState<string>();
  useEffect(() => setTyped(undefined), [value]);
  return (
    <label class={wide ? "field wide" : "field"}>
      <span>{label}</span>
      <input
        class="mono"
        spellcheck={false}
        value={typed ?? value}
        placeholder={placeholder}
        onInput={(event) => setTyped(event.currentTarget.value)}
        onChange={(event) => onChange(event.currentTarget.value.trim())}
      />
    </label>
  );
}

export function Toggle(props: {
  label: string;
  title?: string;
  on: boolean;
  onChange: (on: boolean) => void;
}) {
  return (
    <button aria-pressed={props.on} title={props.title} onClick={() => props.onChange(!props.on)}>
      {props.label}
    </button>
  );
}

export function Pager(props: {
  first: number;
  size: number;
  total: number;
  onChange: (first: number) => void;
}) {
  const { first, size, total, onChange } = props;
  const last = Math.min(first + size, total) - 1;
  return (
    <span class="field">
      <span>{last < first ? "No rows" : `${first}–${last} of ${total.toLocaleString("en")}`}</span>
      <span class="segments">
        <button
          aria-label="Previous rows"
          disabled={first <= 0}
          onClick={() => onChange(Math.max(first - size, 0))}
        >
          ‹
        </button>
        <button
          aria-label="Next rows"
          disabled={first + size >= total}
          onClick={() => onChange(first + size)}
        >
          ›
        </button>
      </span>
    </span>
  );
}
