#include "inspect/typed_values.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "base/error.h"
#include "format/byte_stream.h"
#include "format/texel_decode.h"
#include "format/texel_format.h"

namespace fp {
namespace {

constexpr uint64_t kMostScalars = 65536;

// In the order of ScalarType.
constexpr std::array<std::pair<std::string_view, uint32_t>, 10> kScalars = {{{"float", 4},
                                                                             {"int", 4},
                                                                             {"uint", 4},
                                                                             {"bool", 4},
                                                                             {"half", 2},
                                                                             {"double", 8},
                                                                             {"int16_t", 2},
                                                                             {"uint16_t", 2},
                                                                             {"int64_t", 8},
                                                                             {"uint64_t", 8}}};

class Flattener {
 public:
  // NOLINTNEXTLINE(misc-no-recursion): stored_json bounds the depth.
  void add(const Json& members, const std::string& prefix, uint64_t base) {
    for (const Json& member : members) {
      const auto number = [&](const char* key) { return member.at(key).get<uint32_t>(); };
      const auto own_name = member.at("name").get<std::string>();
      // That is what the compiler calls a structured buffer's element.
      const bool whole = own_name == "$Element";
      const std::string name = prefix + (whole ? "value" : own_name);
      const uint64_t offset = base + number("offset");
      const uint32_t elements = number("elements");
      if (!member.contains("members")) {
        add_field(member, name, offset);
      } else if (elements == 0) {
        add(member["members"], whole ? prefix : name + ".", offset);
      } else {
        for (uint64_t i = 0; i < elements; ++i) {
          const uint64_t before = scalars_;
          add(member["members"], text("{}[{}].", name, i), offset + i * number("stride"));
          if (scalars_ == before) break;
        }
      }
    }
  }

  std::vector<ValueField> fields;

 private:
  void add_field(const Json& member, const std::string& name, uint64_t offset) {
    const auto number = [&](const char* key) { return member.at(key).get<uint32_t>(); };
    const auto scalar = scalar_named(member.at("scalar").get<std::string>());
    ValueField field{name,
                     member.at("type").get<std::string>(),
                     offset,
                     scalar.value_or(ScalarType::Uint),
                     number("rows"),
                     number("columns"),
                     number("elements"),
                     number("stride"),
                     number("row_stride"),
                     number("column_stride")};
    if (!scalar || field.rows - 1 >= 4 || field.columns - 1 >= 4) {
      bad_input("the capture is damaged: the shader's member '{}' has no valid type", name);
    }
    if (field.elements > 0) field.type += text("[{}]", field.elements);
    scalars_ += uint64_t{field.rows} * field.columns * std::max(field.elements, 1U);
    if (scalars_ > kMostScalars) {
      bad_input("a shader's layout has more than {} values, at '{}'", kMostScalars, name);
    }
    fields.push_back(std::move(field));
  }

  uint64_t scalars_ = 0;
};

Json real_json(double value) {
  if (std::isnan(value)) return "NaN";
  if (std::isinf(value)) return value > 0 ? "Infinity" : "-Infinity";
  return value;
}

// The double that prints as the float does: 0.1, not 0.10000000149011612.
double shortest(float value) {
  std::array<char, 32> digits{};
  const char* const end = std::to_chars(digits.begin(), digits.end(), value).ptr;
  double widened = value;
  std::from_chars(digits.data(), end, widened);
  return widened;
}

}  // namespace

Json scalar_value(ScalarType type, ByteView bytes) {
  ByteReader in(bytes);
  switch (type) {
    case ScalarType::Float: return real_json(shortest(in.get<float>()));
    case ScalarType::Int: return in.get<int32_t>();
    case ScalarType::Uint: return in.get<uint32_t>();
    case ScalarType::Bool: return in.get<uint32_t>() != 0;
    case ScalarType::Half: return real_json(small_float(in.get<uint16_t>(), 16));
    case ScalarType::Double: return real_json(in.get<double>());
    case ScalarType::Int16: return in.get<int16_t>();
    case ScalarType::Uint16: return in.get<uint16_t>();
    case ScalarType::Int64: return std::to_string(in.get<int64_t>());
    case ScalarType::Uint64: break;
  }
  return std::to_string(in.get<uint64_t>());
}

std::optional<ScalarType> scalar_named(std::string_view name) {
  for (size_t i = 0; i < kScalars.size(); ++i) {
    if (kScalars[i].first == name) return static_cast<ScalarType>(i);
  }
  return std::nullopt;
}

uint32_t scalar_bytes(ScalarType type) { return kScalars.at(static_cast<size_t>(type)).second; }

ValueLayout layout_of(const Json& binding) {
  if (!binding.contains("members")) return {};
  try {
    Flattener flat;
    flat.add(binding["members"], "", 0);
    return {std::move(flat.fields), binding.at("size").get<uint64_t>()};
  } catch (const Json::exception& error) {
    bad_input("the capture is damaged: a shader's reflection is wrong: {}", error.what());
  }
}

std::string semantic_name(const Json& element) {
  const Json& index = element.at("index");
  return element.at("semantic").get<std::string>() + (index == 0 ? "" : index.dump());
}

ValueField vertex_field(std::string name, const std::string& format, uint64_t offset) {
  std::optional<TexelDecoder> decoder = TexelDecoder::of(format_or_unknown(format));
  if (!decoder) bad_input("{} has the format {}, which is not decoded", name, format);
  const ScalarType scalar = decoder->type() == ChannelType::Uint   ? ScalarType::Uint
                            : decoder->type() == ChannelType::Sint ? ScalarType::Int
                                                                   : ScalarType::Float;
  return {.name = std::move(name),
          .type = format,
          .offset = offset,
          .scalar = scalar,
          .columns = static_cast<uint32_t>(decoder->channel_count()),
          .format = std::move(decoder)};
}

Json number_json(double value, bool is_integer) {
  return is_integer ? Json(static_cast<int64_t>(value))
                    : real_json(shortest(static_cast<float>(value)));
}

const Json* reflected_binding(const Json& reflection, std::string_view kind, uint64_t slot,
                              uint64_t space) {
  if (!reflection.contains("bindings")) return nullptr;
  if (kind == "constants") kind = "constant_buffer";
  // In Vulkan an array has one slot, so the next may be another's.
  const Json* array = nullptr;
  for (const Json& binding : reflection["bindings"]) {
    const auto first = binding.at("slot").get<uint64_t>();
    const Json& slots = binding.at("slots");
    if (binding.at("kind") == kind && binding.at("space") == space && slot >= first &&
        (slots.is_null() || slot - first < slots.get<uint64_t>())) {
      if (slot == first) return &binding;
      if (!array) array = &binding;
    }
  }
  return array;
}

Json field_value(const ValueField& field, const BufferBytes& bytes, uint64_t base) {
  const uint32_t size = scalar_bytes(field.scalar);
  Json values = Json::array();
  if (field.format) {
    if (!bytes.holds(base + field.offset, field.format->texel_bytes())) return nullptr;
    const Texel texel = field.format->decode(ByteView(bytes.bytes).subspan(base + field.offset));
    for (const double each : std::span(texel).first(field.columns))
      values.push_back(number_json(each, field.scalar != ScalarType::Float));
    return values.size() == 1 ? values[0] : values;
  }
  bool is_known = true;
  for_each_scalar(field, [&](uint64_t offset) {
    is_known = is_known && bytes.holds(base + offset, size);
    if (is_known)
      values.push_back(scalar_value(field.scalar, ByteView(bytes.bytes).subspan(base + offset)));
  });
  if (!is_known) return nullptr;
  if (field.elements == 0 && values.size() == 1) return std::move(values[0]);
  return values;
}

Json values_json(const ValueLayout& layout, const BufferBytes& bytes) {
  Json values = Json::array();
  for (const ValueField& field : layout.fields) {
    auto& entry = values.emplace_back(Json::object()).get_ref<Json::object_t&>();
    entry.reserve(4);
    entry.emplace_back("name", field.name);
    entry.emplace_back("type", field.type);
    entry.emplace_back("offset", field.offset);
    entry.emplace_back("value", field_value(field, bytes));
  }
  return values;
}

}  // namespace fp
