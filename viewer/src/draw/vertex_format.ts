// Reads a vertex's attribute, by the name of its DXGI format.

export interface VertexFormat {
  bytes: number;
  integer: boolean;
  /** In the order x, y, z, w. */
  read: (view: DataView, offset: number) => number[];
}

/** A float with five bits of exponent: 16 bits with a sign, or 11 or 10 without. */
function smallFloat(code: number, bits: number): number {
  const fractionBits = bits === 16 ? 10 : bits - 5;
  const fraction = (code % 2 ** fractionBits) / 2 ** fractionBits;
  const exponent = (code >> fractionBits) & 31;
  const sign = code >> (fractionBits + 5) ? -1 : 1;
  if (exponent === 31) return fraction ? NaN : sign * Infinity;
  return sign * (exponent ? 1 + fraction : fraction) * 2 ** (Math.max(exponent, 1) - 15);
}

function decode(code: number, bits: number, type: string): number {
  const signed = code >= 2 ** (bits - 1) ? code - 2 ** bits : code;
  switch (type) {
    case "UNORM":
      return Math.fround(code / (2 ** bits - 1));
    case "SNORM":
      return Math.fround(Math.max(signed / (2 ** (bits - 1) - 1), -1));
    case "SINT":
      return signed;
    case "FLOAT":
      return smallFloat(code, bits);
    default:
      return code;
  }
}

export function vertexFormat(name: string): VertexFormat | undefined {
  const [, layout, type] = /^((?:[RGBAX]\d+)+)_(FLOAT|[US]NORM|[US]INT)$/.exec(name) ?? [];
  if (!layout || !type) return undefined;
  let total = 0;
  const fields = [...layout.matchAll(/(\D)(\d+)/g)]
    .map(([, channel = "", bits]) => ({
      order: "RGBA".indexOf(channel),
      bits: Number(bits),
      first: (total += Number(bits)) - Number(bits),
    }))
    .filter((field) => field.order >= 0)
    .sort((a, b) => a.order - b.order);
  const read = (view: DataView, offset: number) =>
    fields.map(({ bits, first }) => {
      if (bits === 32 && type === "FLOAT") return view.getFloat32(offset + first / 8, true);
      let code = 0;
      for (let byte = (first + bits - 1) >> 3; byte >= first >> 3; --byte)
        code = code * 256 + view.getUint8(offset + byte);
      return decode(Math.floor(code / 2 ** (first % 8)) % 2 ** bits, bits, type);
    });
  return { bytes: total / 8, integer: type.endsWith("INT"), read };
}
