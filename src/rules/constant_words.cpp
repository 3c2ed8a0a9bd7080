#include "rules/constant_words.h"

#include <bit>
#include <charconv>
#include <cmath>
#include <nlohmann/json.hpp>

#include "format/setting_values.h"

namespace fp::edit {
namespace {

using Json = nlohmann::json;

void put(ConstantWords& into, uint64_t offset, std::string_view type, double value) {
  if (type == "half" || type.ends_with("16_t"))
    bad_input("a rule sets whole words, so set the {} at offset {} as part of a uint", type,
              offset);
  if (offset + (type == "double" || type.ends_with("64_t") ? sizeof(uint64_t) : kWord) >
      kLargestConstants)
    bad_input("no constant buffer reaches offset {}", offset);
  if (type == "float") {
    into.words[offset] = std::bit_cast<uint32_t>(static_cast<float>(value));
  } else if (type == "double") {
    into.words[offset] = std::bit_cast<uint64_t>(value);
    into.words[offset + kWord] = std::bit_cast<uint64_t>(value) >> 32;
  } else if (type.ends_with("64_t")) {
    constexpr double kExact = 0x1p53;  // A rule's numbers are doubles.
    if (value > kExact || value < (type == "int64_t" ? -kExact : 0) || value != std::trunc(value))
      bad_input("{} is no whole number of up to 53 bits that fits the type {}", value, type);
    into.words[offset] = static_cast<int64_t>(value);
    into.words[offset + kWord] = static_cast<int64_t>(value) >> 32;
  } else {
    const bool fits = type == "int" ? value >= INT32_MIN && value <= INT32_MAX
                                    : value >= 0 && value <= UINT32_MAX;
    if (!fits || value != std::trunc(value)) bad_input("{} does not fit the type {}", value, type);
    into.words[offset] = static_cast<int64_t>(value);
  }
}

struct Member {
  const Json* json = nullptr;
  uint64_t offset = 0;
  uint64_t elements = 1;
};

// The letter case matters only between two that differ in nothing else.
const Json* member_named(const Json& parent, std::string_view name) {
  const Json* found = nullptr;
  if (!parent.contains("members")) return nullptr;
  for (const Json& member : parent["members"]) {
    const auto& own = member["name"].get_ref<const std::string&>();
    if (own == name) return &member;
    if (lower_case(own) == lower_case(name)) found = &member;
  }
  return found;
}

// A path is as lights[2].colour.
std::optional<Member> member_at(const Json& buffer, std::string_view path) {
  for (Member at{&buffer};;) {
    const std::string_view name = path.substr(0, path.find_first_of(".["));
    path.remove_prefix(name.size());
    at.json = member_named(*at.json, name);
    if (!at.json) return std::nullopt;
    at.offset += at.json->at("offset").get<uint64_t>();
    at.elements = std::max<uint64_t>(at.json->at("elements").get<uint64_t>(), 1);
    if (path.starts_with('[')) {
      uint64_t index = 0;
      const auto [end, error] = std::from_chars(path.begin() + 1, path.end(), index);
      path = {end, path.end()};
      if (error != std::errc() || !path.starts_with(']') || index >= at.elements)
        bad_input("{} takes an index from 0 to {}", name, at.elements - 1);
      path.remove_prefix(1);
      at.offset += index * at.json->at("stride").get<uint64_t>();
      at.elements = 1;
    }
    if (path.empty()) return at;
    if (!path.starts_with('.')) return std::nullopt;
    path.remove_prefix(1);
  }
}

// Values go element by element, and row by row.
void put_values(ConstantWords& into, const Member& member, const Constant& constant) {
  const Json& json = *member.json;
  if (!json.contains("scalar")) bad_input("{} is a struct; name one of its members", constant.name);
  const auto number = [&](const char* key) { return json[key].get<uint64_t>(); };
  const uint64_t columns = number("columns");
  const uint64_t each = number("rows") * columns;
  if (constant.values.size() != each * member.elements) {
    bad_input("{} holds {} of the type {}, so it takes {} values, not {}", constant.name,
              member.elements, json["type"].get<std::string>(), each * member.elements,
              constant.values.size());
  }
  for (uint64_t i = 0; i < constant.values.size(); ++i) {
    put(into,
        member.offset + i / each * number("stride") + i % each / columns * number("row_stride") +
            i % columns * number("column_stride"),
        json["scalar"].get<std::string>(), constant.values[i]);
  }
}

std::optional<ConstantWords> words_by_name(const Constant& constant,
                                           const std::string& reflection) {
  const Json bindings = Json::parse(reflection).value("bindings", Json::array());
  for (const Json& buffer : bindings) {
    if (buffer["type"] != "cbuffer") continue;
    const std::string prefix = lower_case(buffer["name"].get<std::string>()) + '.';
    std::optional<Member> member = member_at(buffer, constant.name);
    if (!member && lower_case(constant.name).starts_with(prefix))
      member = member_at(buffer, std::string_view(constant.name).substr(prefix.size()));
    if (!member) continue;
    ConstantWords found{buffer["slot"].get<uint32_t>(), buffer["space"].get<uint32_t>()};
    put_values(found, *member, constant);
    return found;
  }
  return std::nullopt;
}

}  // namespace

std::optional<ConstantWords> constant_words(const Constant& constant,
                                            const std::function<std::string()>& reflection) {
  if (!constant.name.empty()) return words_by_name(constant, reflection());
  ConstantWords found{constant.slot, constant.space};
  for (size_t i = 0; i < constant.values.size(); ++i)
    put(found, constant.offset + i * kWord, constant.type, constant.values[i]);
  return found;
}

uint32_t channel_word(double value, NumberType type) {
  if (type == NumberType::Float) return std::bit_cast<uint32_t>(static_cast<float>(value));
  return std::llround(type == NumberType::Uint ? std::clamp<double>(value, 0, UINT32_MAX)
                                               : std::clamp<double>(value, INT32_MIN, INT32_MAX));
}

}  // namespace fp::edit
