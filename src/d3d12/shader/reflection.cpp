#include "d3d12/shader/reflection.h"

#include <algorithm>
#include <array>

#include "base/error.h"
#include "d3d12/shader/container.h"
#include "d3d12/shader/program_fields.h"
#include "d3d12/shader/read_module.h"
#include "d3d12/shader/reflection_dxbc.h"
#include "d3d12/shader/reflection_dxil.h"
#include "d3d12/shader/signature.h"
#include "format/json_writer.h"

namespace fp {
namespace {

using Shape = ReflectedMember::Shape;

void put_number(JsonWriter& json, const char* key, uint64_t value) {
  json.key(key).literal(std::to_string(value));
}

uint64_t scalar_size(std::string_view scalar) {
  if (scalar == "half" || scalar.ends_with("16_t")) return sizeof(uint16_t);
  return scalar == "double" || scalar.ends_with("64_t") ? sizeof(uint64_t) : kWord;
}

// NOLINTBEGIN(misc-no-recursion): bounded by kDeepestStruct.
uint64_t alignment_of(const ReflectedMember& member) {
  if (member.shape != Shape::Struct) return scalar_size(member.type);
  uint64_t widest = 1;
  for (const ReflectedMember& field : member.members)
    widest = std::max(widest, alignment_of(field));
  return widest;
}

// Works out the strides, and the offsets that were not given. Each method returns the bytes taken.
struct LayoutWriter {
  uint64_t members(const std::vector<ReflectedMember>& all) {
    uint64_t end = 0;
    json.key("members").open('[');
    for (const ReflectedMember& each : all) {
      const uint64_t offset = each.offset ? *each.offset : align_up(end, alignment_of(each));
      end = std::max(end, offset + member(each, offset));
    }
    json.close(']');
    return end;
  }

  uint64_t member(const ReflectedMember& member, uint64_t offset) {
    json.open('{');
    json.key("name").string(member.name);
    put_number(json, "offset", offset);
    if (member.shape == Shape::Struct) json.key("type").string(member.type);
    const uint64_t one = member.shape == Shape::Struct ? members(member.members) : numbers(member);
    const uint64_t stride = align_up(one, packed ? alignment_of(member) : kRegisterBytes);
    put_number(json, "elements", member.elements);
    put_number(json, "stride", stride);
    json.close('}');
    return (packed ? stride : one) + stride * (std::max(member.elements, 1U) - 1);
  }

  uint64_t numbers(const ReflectedMember& member) {
    const bool by_columns = member.shape == Shape::MatrixByColumns;
    const uint64_t rows = member.rows;
    const uint64_t columns = member.columns;
    const uint64_t size = scalar_size(member.type);
    const uint64_t line = size * (by_columns ? rows : columns);
    const uint64_t line_stride = packed ? line : align_up(line, kRegisterBytes);
    json.key("type").string(member.shape == Shape::Scalar ? member.type
                            : member.shape == Shape::Vector
                                ? text("{}{}", member.type, columns)
                                : text("{}{}x{}", member.type, rows, columns));
    json.key("scalar").string(member.type);
    put_number(json, "rows", rows);
    put_number(json, "columns", columns);
    put_number(json, "row_stride", by_columns ? size : line_stride);
    put_number(json, "column_stride", by_columns ? line_stride : size);
    return line + line_stride * ((by_columns ? columns : rows) - 1);
  }

  JsonWriter& json;
  bool packed;  // As a structured buffer is. A constant buffer pads to registers.
};
// NOLINTEND(misc-no-recursion)

void write_binding(const ReflectedBinding& binding, JsonWriter& json) {
  const NamedBinding& named = binding.named;
  json.open('{');
  json.key("name").string(named.name);
  json.key("kind").string(binding_kind(named.type));
  json.key("type").string(binding.type);
  put_number(json, "slot", named.first);
  put_number(json, "space", named.space);
  json.key("slots").literal(named.count == kUnbounded ? "null" : std::to_string(named.count));
  if (binding.members) {
    put_number(json, "size", named.size);
    LayoutWriter{json, binding.type == "structured"}.members(*binding.members);
  }
  json.close('}');
}

void write_signature(const char* key, const std::vector<SignatureElement>& elements,
                     const std::set<uint32_t>& feeding_position, JsonWriter& json) {
  json.key(key).open('[');
  for (const SignatureElement& each : elements) {
    json.open('{');
    json.key("semantic").string(each.semantic);
    put_number(json, "index", each.index);
    const std::optional<uint32_t> place = each.register_number;
    json.key("register").literal(place ? std::to_string(*place) : "null");
    const int columns = std::popcount(each.mask);
    json.key("type").string(columns > 1 ? text("{}{}", each.scalar, columns) : each.scalar);
    if (place && feeding_position.contains(*place)) json.key("feeds_position").literal("true");
    json.close('}');
  }
  json.close(']');
}

bool is_vertex_shader(const Container& parts) {
  return std::ranges::any_of(std::array{"DXIL", "SHEX", "SHDR"}, [&](std::string_view tag) {
    const std::optional<ByteView> program = parts.part(tag);
    return program && stage_of_version(ByteReader(*program).get<uint32_t>()) == Stage::Vertex;
  });
}

std::optional<std::vector<ReflectedBinding>> reflected_bindings(const Container& parts) {
  // The compiler moves the names to a copy of the program, unless it is told to keep them there.
  if (const auto program = parts.part("DXIL"))
    return reflect_dxil(parts.part("STAT").value_or(*program));
  if (const auto part = parts.part("RDEF")) return reflect_dxbc(*part);
  return std::nullopt;
}

}  // namespace

std::string name_at(ByteView part, uint32_t offset) {
  ByteReader in = reader_at(part, offset);
  std::string name;
  while (const char letter = in.get<char>()) {
    if (name.size() == kLongestName) bad_input("a name is longer than {} bytes", kLongestName);
    name += letter;
  }
  return name;
}

std::string_view binding_kind(D3D12_DESCRIPTOR_RANGE_TYPE type) {
  switch (type) {
    case D3D12_DESCRIPTOR_RANGE_TYPE_CBV: return "constant_buffer";
    case D3D12_DESCRIPTOR_RANGE_TYPE_SRV: return "read_only";
    case D3D12_DESCRIPTOR_RANGE_TYPE_UAV: return "read_write";
    default: return "sampler";
  }
}

Reflection read_reflection(ByteView container) {
  const Container parts(container);
  Reflection reflection;
  JsonWriter json;
  json.open('{');
  if (const auto bindings = reflected_bindings(parts)) {
    json.key("bindings").open('[');
    for (const ReflectedBinding& binding : *bindings) {
      write_binding(binding, json);
      reflection.bindings.push_back(binding.named);
    }
    json.close(']');
  }
  write_signature(
      "inputs", inputs_of(parts),
      is_vertex_shader(parts) ? ir::position_inputs(read_module(parts)) : std::set<uint32_t>(),
      json);
  write_signature("outputs", outputs_of(parts), {}, json);
  json.close('}');
  reflection.json = json.take();
  return reflection;
}

std::vector<NamedBinding> declared_constants(ByteView container) {
  std::vector<NamedBinding> all;
  for (const ir::Module module = read_module(Container(container));
       const ir::Resource& each : module.resources) {
    if (each.access == ir::Access::Constants && !each.in_heap)
      all.push_back({.type = D3D12_DESCRIPTOR_RANGE_TYPE_CBV,
                     .space = each.space,
                     .first = each.first,
                     .count = each.count,
                     .size = each.stride});
  }
  return all;
}

}  // namespace fp
