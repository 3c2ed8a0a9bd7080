// The changes that the user has typed for a draw, and the rules that they come to.
import { floatText } from "../data/text";
import { wordsName, wordValue } from "../draw/constants";
import type { Draw } from "../draw/draw";

export type Rule = Record<string, string>;

export interface Draft {
  scope: "event" | "pipeline" | "pass";
  /** "skip", "solid" or nothing. */
  whole: string;
  state: Rule;
  /** By the names of `constantsOf`. */
  constants: Record<string, string>;
  /** HLSL by stage. */
  shaders: Record<string, string>;
}

export const emptyDraft: Draft = {
  scope: "event",
  whole: "",
  state: {},
  constants: {},
  shaders: {},
};

const onOff = ["on", "off"];
export const stateChoices: Record<string, string[]> = {
  cull: ["none", "front", "back"],
  fill: ["solid", "wireframe"],
  blend: ["off", "alpha", "premultiplied", "add"],
  write_mask: ["rgba", "rgb", "a", "none"],
  depth_test: onOff,
  depth_write: onOff,
  depth_func: [
    "never",
    "less",
    "equal",
    "less_equal",
    "greater",
    "not_equal",
    "greater_equal",
    "always",
  ],
  depth_clip: onOff,
  stencil_test: onOff,
};

interface Constant {
  /** As it was captured. */
  value: string;
  /** The settings of a rule for each thing that a new value changes. */
  rules: (values: string[]) => Rule[];
}

/** A stripped shader has one for each row of four words. */
export function constantsOf(draw: Draw): Map<string, Constant> {
  const constants = new Map<string, Constant>();
  for (const binding of draw.bindings) {
    for (const { name, value } of binding.values ?? []) {
      const full = `${binding.name}.${name}`;
      constants.set(full, {
        value: [value].flat().map(scalarText).join(", "),
        rules: (values) => [{ name: full, value: values.join() }],
      });
    }
    const words = binding.values ? [] : (binding.words ?? []);
    for (let row = 0; 4 * row < words.length; ++row) {
      const old = words.slice(4 * row, 4 * row + 4).map((word) => {
        const { type, text } = word === null ? { type: "float", text: "?" } : wordValue(word);
        return type === "int" ? `${text}i` : text;
      });
      const rules = (values: string[]) =>
        values.flatMap((value, at) =>
          value === old[at]
            ? []
            : {
                register: `b${binding.slot}`,
                space: String(binding.space ?? 0),
                offset: String(16 * row + 4 * at),
                type: value.endsWith("i") ? "int" : "float",
                value: value.replace(/i$/, ""),
              },
        );
      constants.set(wordsName(binding, row), { value: old.join(", "), rules });
    }
  }
  return constants;
}

const scalarText = (value: unknown) =>
  typeof value === "number" && !Number.isInteger(value) ? floatText(value) : String(value ?? "?");

export function rulesOf(draw: Draw, { scope, whole, state, constants, shaders }: Draft): Rule[] {
  const known = constantsOf(draw);
  const values = (text: string) => text.split(/[\s,]+/).filter(Boolean);
  const changes: Rule[] = [
    ...Object.entries(shaders).map(([stage, hlsl]) => ({ verb: "replace", stage, hlsl })),
    ...Object.entries(constants)
      .flatMap(([name, text]) => known.get(name)?.rules(values(text)) ?? [])
      .map((rule) => ({ verb: "set", ...rule })),
    ...(Object.keys(state).length > 0 ? [{ verb: "state", ...state }] : []),
    ...(whole ? [{ verb: whole }] : []),
  ];
  return changes.map((rule) => ({ ...rule, [scope]: String(draw[scope]) }));
}
