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
  /** Says what is wrong with a text. */
  check?: (text: string) => string | undefined;
  onChange: (value: string) => void;
}

/** Tells of its text on Enter or on leaving, and keeps what is half typed until then. */
export function Field({ label, value, placeholder, wide, onChange, check }: FieldProps) {
  const [typed, setTyped] = useState<string>();
  const [error, setError] = useState<string>();
  const drop = () => {
    setTyped(undefined);
    setError(undefined);
  };
  useEffect(drop, [value]);
  const commit = (text: string) => {
    const fault = text ? check?.(text) : undefined;
    if (fault) return setError(fault);
    drop();
    onChange(text);
  };
  const shown = typed ?? value;
  return (
    <label class={wide ? "field wide" : "field"}>
      <span>{label}</span>
      <input
        class="mono"
        spellcheck={false}
        value={shown}
        placeholder={placeholder}
        aria-invalid={Boolean(error)}
        style={wide ? undefined : { width: `max(68px, ${shown.length}ch + 16px)` }}
        onInput={(event) => setTyped(event.currentTarget.value)}
        onChange={(event) => commit(event.currentTarget.value.trim())}
      />
      {error && (
        <span class="bad" role="alert">
          {error}
        </span>
      )}
    </label>
  );
}

type NumberProps = Omit<FieldProps, "onChange" | "check"> & {
  onChange: (value: number | null) => void;
};

/** It takes a decimal comma too. Empty text gives null. */
export function NumberField({ onChange, ...props }: NumberProps) {
  const read = (text: string) => Number(text.replace(",", "."));
  return (
    <Field
      {...props}
      check={(text) => (Number.isFinite(read(text)) ? undefined : "not a number")}
      onChange={(text) => onChange(text ? read(text) : null)}
    />
  );
}

/** One of `count` things, which count from 0. */
export function IndexField({
  count = Infinity,
  onChange,
  ...props
}: NumberProps & { count?: number }) {
  const wanted = count === Infinity ? "a whole number" : `0 to ${count - 1}`;
  return (
    <Field
      {...props}
      check={(text) => (/^\d+$/.test(text) && Number(text) < count ? undefined : `give ${wanted}`)}
      onChange={(text) => onChange(text ? Number(text) : null)}
    />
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
