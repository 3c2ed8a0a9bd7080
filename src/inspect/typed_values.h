// Reads bytes as named, typed values, by a layout from a shader's reflection.
#pragma once

#include "format/texel_decode.h"
#include "inspect/buffer_contents.h"
#include "inspect/json_rows.h"

namespace fp {

enum class ScalarType : uint8_t {
  Float,
  Int,
  Uint,
  Bool,
  Half,
  Double,
  Int16,
  Uint16,
  Int64,
  Uint64
};

// By HLSL's name: float, int, uint, bool, half, double, int16_t, uint16_t, int64_t or uint64_t.
std::optional<ScalarType> scalar_named(std::string_view name);
uint32_t scalar_bytes(ScalarType type);

// A scalar, vector or matrix, or an array of one. Structs are taken apart into these.
struct ValueField {
  std::string name;  // As "lights[2].colour".
  std::string type;  // As "float3", "float4x4" or "uint[8]".
  uint64_t offset = 0;
  ScalarType scalar = ScalarType::Float;
  uint32_t rows = 1;
  uint32_t columns = 1;
  uint32_t elements = 0;  // 0 unless it is an array.
  // Bytes from one to the next.
  uint32_t element_stride = 0;
  uint32_t row_stride = 0;
  uint32_t column_stride = 4;
  std::optional<TexelDecoder> format;  // Of a vertex's element, in place of `scalar`.
};

struct ValueLayout {
  std::vector<ValueField> fields;
  uint64_t size = 0;  // Of a constant buffer, or of one element of a structured buffer.
};

// `binding` is one of the `bindings` of a shader's reflection. It has no fields if that has no
// `members`. Throws an Error if it is damaged, or has more than 65,536 scalars.
ValueLayout layout_of(const Json& binding);

// As "TEXCOORD1", for an element of an input layout or of a signature.
std::string semantic_name(const Json& element);

// Throws an Error for a format that vertices cannot have.
ValueField vertex_field(std::string name, const std::string& format, uint64_t offset);

// A number, or the text of one that JSON cannot spell. What is no integer is a 32-bit float.
Json number_json(double value, bool is_integer);

// The one of a reflection's `bindings` that covers the register, or null. `kind` is as in the table
// of bindings. `reflection` may be null.
const Json* reflected_binding(const Json& reflection, std::string_view kind, uint64_t slot,
                              uint64_t space);

// Where each of its numbers lies in its struct: element by element, and row by row.
void for_each_scalar(const ValueField& field, const auto& visit) {
  for (uint64_t element = 0; element < std::max(field.elements, 1U); ++element) {
    for (uint64_t row = 0; row < field.rows; ++row) {
      for (uint64_t column = 0; column < field.columns; ++column) {
        visit(field.offset + element * field.element_stride + row * field.row_stride +
              column * field.column_stride);
      }
    }
  }
}

// The number that `bytes` starts with, spelled as field_value spells it.
Json scalar_value(ScalarType type, ByteView bytes);

// The field of the struct that starts at byte `base` of `bytes`: a number or a boolean, or a flat
// array of them, element by element and row by row. Strings stand for "NaN", "Infinity",
// "-Infinity", and for 64-bit integers, in decimal. It is null unless all its bytes are known.
Json field_value(const ValueField& field, const BufferBytes& bytes, uint64_t base = 0);

// [{"name": "tint", "type": "float3", "offset": 16, "value": [1, 0.5, 0]}]
Json values_json(const ValueLayout& layout, const BufferBytes& bytes);

}  // namespace fp
