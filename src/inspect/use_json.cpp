#include "inspect/use_json.h"

#include <cmath>

#include "inspect/texel_error.h"
#include "store/resource_names.h"

namespace fp {
namespace {

struct Member {
  std::string name;
  ir::Number number{};
};

// As "lights[2].colour.y", or "world[1][3]".
std::optional<Member> member_at(const ValueLayout& layout, uint64_t offset) {
  for (const ValueField& field : layout.fields) {
    if (offset < field.offset) continue;
    const uint64_t element =
        field.elements == 0 ? 0 : (offset - field.offset) / std::max(field.element_stride, 1U);
    for (uint32_t each = 0;
         each < field.rows * field.columns && element < std::max(field.elements, 1U); ++each) {
      const uint32_t row = each / field.columns, column = each % field.columns;
      if (offset != field.offset + element * field.element_stride +
                        uint64_t{row} * field.row_stride + uint64_t{column} * field.column_stride)
        continue;
      const std::string part = field.rows > 1      ? text("[{}][{}]", row, column)
                               : field.columns > 1 ? text(".{}", "xyzw"[column % 4])
                                                   : "";
      using enum ScalarType;
      return Member{.name = field.name + (field.elements == 0 ? "" : text("[{}]", element)) + part,
                    .number = field.scalar == Float  ? ir::Number::Float
                              : field.scalar == Int  ? ir::Number::Int
                              : field.scalar <= Bool ? ir::Number::Uint
                                                     : ir::Number::Bits};
    }
  }
  return std::nullopt;
}

}  // namespace

void add_thread(Json& into, const std::optional<Invocation>& thread) {
  const Stage stage = thread ? thread->stage : Stage::Library;
  into["stage"] = thread ? Json(stage_name(stage)) : Json();
  into["thread"] = thread ? Json(thread->id) : Json();
  into["instance"] = stage <= Stage::Pixel ? Json(thread->instance) : Json();
  into["primitive"] =
      stage > Stage::Vertex && stage <= Stage::Pixel ? Json(thread->primitive) : Json();
}

void add_code(Json& into, const std::optional<CodePlace>& code) {
  const bool has_line = code && code->line != 0;
  into["instruction"] = code ? Json(code->instruction) : Json();
  into["text"] = code ? Json(code->text) : Json();
  into["file"] = has_line ? Json(code->file) : Json();
  into["line"] = has_line ? Json(code->line) : Json();
  into["hlsl"] = has_line ? Json(code->source) : Json();
}

std::string_view type_name(ir::Number number, bool is_wide) {
  constexpr std::string_view kNames[][2]{{"bits", "bits64"},
                                         {"float", "double"},
                                         {"int", "int64_t"},
                                         {"uint", "uint64_t"},
                                         {"bool", "bool"}};
  return kNames[std::to_underlying(number)][is_wide];
}

Json bits_json(ir::Number number, uint64_t bits, bool is_wide) {
  using enum ir::Number;
  if (number == Bool) return bits != 0;
  if (is_wide && number != Float)
    return number == Int ? text("{}", static_cast<int64_t>(bits)) : text("{}", bits);
  if (const auto wide = std::bit_cast<double>(bits); is_wide)
    return std::isfinite(wide) ? Json(wide) : number_json(wide, false);
  const auto real = std::bit_cast<float>(static_cast<uint32_t>(bits));
  if (number == Float || (number == Bits && looks_like_float(bits)))
    return number_json(real, false);
  return number == Int ? Json(static_cast<int32_t>(bits)) : Json(bits);
}

Json words_json(ir::Number number, std::span<const uint32_t> words) {
  Json all = Json::array();
  for (const uint32_t word : words) all.push_back(bits_json(number, word));
  return all;
}

UseWords::UseWords(const FrameFile& file)
    : file_(file), name_(file.prepare("SELECT " + resource_name_sql("?1", "?2"))) {}

void UseWords::add_place(Json& into, const Place& place, uint64_t event) {
  if (!places_.contains(place.resource))
    places_[place.resource] = memory_place(file_, place.resource);
  const MemoryPlace& memory = places_[place.resource];
  name_.with(place.resource, event).step();
  into["resource"] = place.resource;
  into["resource_name"] = name_.string(0);
  if (memory.is_buffer) {
    into["byte"] = place.x;
    return;
  }
  const uint64_t mips = std::max<uint64_t>(memory.mips, 1), layer = place.subresource / mips;
  into.update({{"x", place.x},
               {"y", place.y},
               {"mip", place.subresource % mips},
               {"slice", layer % memory.layers() + place.slice},
               {"plane", layer / memory.layers()},
               {"sample", place.sample}});
}

const UseWords::Declared& UseWords::declared(Hash shader, const MemoryUse& use) {
  constexpr std::array kKinds{"read_only", "read_write", "constant_buffer", "sampler"};
  const auto [known, is_new] = declared_.try_emplace({shader, *use.access, use.space, use.index});
  if (!is_new) return known->second;
  Statement row = file_.prepare("SELECT reflection FROM shaders WHERE hash = ?");
  const Json reflection =
      row.with(to_hex(shader)).step() && !row.is_null(0) ? stored_json(row.string(0)) : Json();
  const Json* binding = reflected_binding(reflection, kKinds.at(std::to_underlying(*use.access)),
                                          use.index, use.space);
  if (!binding) return known->second;
  known->second = {.name = binding->value("name", ""), .layout = layout_of(*binding)};
  if (binding->at("slots") != 1)
    known->second.name += text("[{}]", use.index - binding->at("slot").get<uint64_t>());
  return known->second;
}

Json UseWords::of(const MemoryUse& use, uint64_t event, const std::optional<Hash>& shader) {
  using enum MemoryUse::Sort;
  constexpr std::array kAccesses{"read", "write", "atomic", "counter"};
  constexpr std::array kKinds{"texel", "word", "constant", "array", "vertex", "target"};
  Member member{.name = use.name, .number = use.number};
  if (shader && use.access) {
    const auto& [name, layout] = declared(*shader, use);
    const bool has_rows = use.sort == Word && layout.size > 0 && use.kind != MemoryUse::Kind::Count;
    member.name = has_rows ? text("{}[{}]", name, use.offset / layout.size) : name;
    const std::optional<Member> found =
        has_rows || use.sort == Constant
            ? member_at(layout, has_rows ? use.offset % layout.size : use.offset)
            : std::nullopt;
    // A layout gives that name to an element which is no struct.
    constexpr std::string_view kWhole = "value";
    const bool is_whole = layout.fields.size() == 1 && layout.fields[0].name == kWhole;
    if (found)
      member = {.name = !has_rows ? found->name
                                  : member.name + (is_whole ? found->name.substr(kWhole.size())
                                                            : "." + found->name),
                .number = found->number};
  }
  Json json{{"access", kAccesses.at(std::to_underlying(use.kind))},
            {"kind", kKinds.at(std::to_underlying(use.sort))},
            {"name", member.name},
            {"register",
             use.access ? Json(text("{}{}", "tubs"[std::to_underlying(*use.access)], use.index))
                        : Json()},
            {"space", use.access ? Json(use.space) : Json()},
            {"descriptor", or_null(use.slot)},
            {"offset", use.sort == Texel || use.sort == Target ? Json() : Json(use.offset)},
            {"resource", nullptr}};
  if (use.sort == Vertex) json["vertex"] = use.index;
  if (use.place) add_place(json, *use.place, event);
  json.update({{"outside", use.outside},
               {"type", type_name(member.number)},
               {"value", use.outside ? Json() : words_json(member.number, use.words)}});
  return json;
}

}  // namespace fp
