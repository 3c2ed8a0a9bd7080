// HLSL with a shader's declarations and an empty body, as a start for one that replaces it.
import { select, sqlText } from "../data/api";
import { registerLetters, type Binding, type Draw } from "../draw/draw";

interface Member {
  name: string;
  type: string;
  offset: number;
  elements: number;
  members?: Member[];
  row_stride?: number;
  rows?: number;
}
interface Declared {
  name: string;
  kind: string;
  type: string;
  slot: number;
  space: number;
  slots: number | null;
  members?: Member[];
}
interface Parameter {
  semantic: string;
  index: number;
  type: string;
}
interface Reflection {
  bindings?: Declared[];
  inputs: Parameter[];
  outputs: Parameter[];
}

const readTypes: Record<string, string> = {
  sampler: "SamplerState",
  bytes: "ByteAddressBuffer",
  texture1d: "Texture1D",
  texture2d: "Texture2D",
  texture2darray: "Texture2DArray",
  texture3d: "Texture3D",
  texturecube: "TextureCube",
  texturecubearray: "TextureCubeArray",
};
const identifier = (name: string) => name.replace(/\W/g, "_");
const register = ({ kind, slot, space }: Pick<Binding, "kind" | "slot" | "space">) =>
  `register(${registerLetters[kind]}${slot}${space ? `, space${space}` : ""})`;

function memberText({
  name,
  type,
  elements,
  members,
  rows = 1,
  row_stride: rowStride,
}: Member): string {
  const order = rows > 1 && rowStride === 16 ? "row_major " : "";
  const base = members
    ? `struct { ${members.map((each) => `${memberText(each)};`).join(" ")} }`
    : order + type.replace(/\[.*/, "");
  return `${base} ${identifier(name)}${elements ? `[${elements}]` : ""}`;
}

function declaration(binding: Declared): string {
  const { name, kind, type, slots, members } = binding;
  if (kind !== "constant_buffer") {
    const rest = `${identifier(name)}${slots === 1 ? "" : `[${slots ?? ""}]`} : ${register(binding)};`;
    const known = kind === "read_write" ? undefined : readTypes[type];
    return known ? `${known} ${rest}` : `// Give its type: ${kind} ${type} ${rest}`;
  }
  const place = ({ offset }: Member) =>
    `c${Math.floor(offset / 16)}${offset % 16 ? `.${"xyzw".charAt((offset % 16) / 4)}` : ""}`;
  const lines = (members ?? []).map(
    (each) => `  ${memberText(each)} : packoffset(${place(each)});\n`,
  );
  return `cbuffer ${identifier(name)}_buffer : ${register(binding)} {\n${lines.join("")}};`;
}

/** A stripped shader's constants are rows of four floats, as its disassembly has them. */
function plainDeclaration(binding: Binding): string {
  const name = `cb${binding.slot}${binding.space ? `_${binding.space}` : ""}`;
  if (!binding.words) return `// ${binding.kind} ${register(binding)}`;
  return `cbuffer ${name}_buffer : ${register(binding)} { float4 ${name}[${Math.ceil(binding.words.length / 4)}]; };`;
}

function struct(name: string, parameters: Parameter[]): string {
  const fields = parameters.map(
    ({ semantic, index, type }) =>
      `  ${type} ${identifier(semantic.toLowerCase().replace(/^sv_/, ""))}${index} : ${identifier(semantic)}${index || ""};\n`,
  );
  return `struct ${name} {\n${fields.join("")}};`;
}

export async function shaderOutline(file: number, draw: Draw, stage: string): Promise<string> {
  const hash = draw.shaders.find((each) => each.stage === stage)?.hash ?? "";
  const [row] = await select<{ reflection: string | null }>(
    file,
    `SELECT reflection FROM shaders WHERE hash = ${sqlText(hash)}`,
  );
  const {
    bindings,
    inputs = [],
    outputs = [],
  } = JSON.parse(row?.reflection ?? "{}") as Partial<Reflection>;
  const own = draw.bindings.filter(
    (each) => each.stage === stage && each.slot !== null && each.kind !== "counter",
  );
  const declarations = bindings?.map(declaration) ?? own.map(plainDeclaration);
  if (stage === "cs")
    return [
      ...declarations,
      "[numthreads(1, 1, 1)]\nvoid main(uint3 thread : SV_DispatchThreadID) {\n}\n",
    ].join("\n\n");
  const [takes, gives] = [inputs.length > 0, outputs.length > 0];
  const body = gives ? "  Output output = (Output)0;\n  return output;\n" : "";
  const main = `${gives ? "Output" : "void"} main(${takes ? "Input input" : ""}) {\n${body}}\n`;
  return [
    ...declarations,
    takes && struct("Input", inputs),
    gives && struct("Output", outputs),
    main,
  ]
    .filter(Boolean)
    .join("\n\n");
}
