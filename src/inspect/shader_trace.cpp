#include "inspect/shader_trace.h"

#include <cmath>

#include "base/text.h"
#include "inspect/draws.h"
#include "inspect/given_ids.h"
#include "inspect/pixel_draws.h"
#include "inspect/texel_image.h"
#include "inspect/use_json.h"

namespace fp {
namespace {

Json named_json(const NamedValue& value) {
  const auto& [name, number, is_wide, in_source, bits, lanes] = value;
  Json json{{"name", name},
            {"variable", in_source},
            {"type", type_name(number, is_wide)},
            {"value", bits_json(number, bits, is_wide)},
            {"bits", text("0x{:0{}x}", bits, is_wide ? 16 : 8)}};
  for (const std::optional<uint64_t>& each : lanes)
    json["lanes"].push_back(each ? bits_json(number, *each, is_wide) : Json());
  return json;
}

Json all_named_json(const std::vector<NamedValue>& values) {
  Json all = Json::array();
  for (const NamedValue& each : values) all.push_back(named_json(each));
  return all;
}

bool shows_nan(const Json& step) {
  const auto is_nan = [](const Json& each) {
    return each["value"] == "NaN" ||
           (each["value"].is_array() && std::ranges::contains(each["value"], Json("NaN")));
  };
  return std::ranges::any_of(step["values"], is_nan) ||
         std::ranges::any_of(step["accesses"], is_nan);
}

Json live_json(const Witness& witness) {
  if (witness.live.empty()) return nullptr;
  const std::optional<TexelDecoder> decoder = TexelDecoder::of(witness.format);
  if (!decoder || decoder->texel_bytes() != witness.live.size()) return hex_text(witness.live);
  const Texel texel = decoder->decode(witness.live);
  const bool is_integer =
      decoder->type() == ChannelType::Uint || decoder->type() == ChannelType::Sint;
  std::vector<uint32_t> words;
  for (size_t channel = 0; channel < witness.use.words.size(); ++channel)
    words.push_back(channel_word(texel.at(channel), is_integer));
  return words_json(witness.use.number, words);
}

// What the stage hands on, with the components of each together, and then what it left in memory.
Json outputs_json(const ShaderTrace& trace, uint64_t event, UseWords& words) {
  Json all = Json::array();
  std::map<std::string, std::map<std::string, const NamedValue*>> by_name;
  std::vector<std::string> order;
  for (const NamedValue& each : trace.outputs) {
    const size_t dot = std::min(each.name.find('.'), each.name.size());
    if (!by_name.contains(each.name.substr(0, dot))) order.push_back(each.name.substr(0, dot));
    by_name[each.name.substr(0, dot)][each.name.substr(dot)] = &each;
  }
  for (const std::string& name : order) {
    const auto& parts = by_name[name];
    Json value = Json::array();
    for (const auto& [part, named] : parts)
      value[part.empty() ? 0 : std::string_view("xyzw").find(part.back()) % 4] =
          bits_json(named->number, named->bits);
    all.push_back({{"kind", "output"},
                   {"name", name},
                   {"type", type_name(parts.begin()->second->number)},
                   {"value", value}});
  }
  for (const Witness& each : trace.witnesses) {
    Json& json = all.emplace_back(words.of(each.use, event, trace.shader));
    if (each.use.kind != MemoryUse::Kind::Write) json["value"] = nullptr;
    json.update({{"live", live_json(each)},
                 {"agrees", or_null(each.agrees)},
                 {"note", each.note.empty() ? Json() : Json(each.note)}});
  }
  return all;
}

void add_steps(Json& json, const ShaderTrace& trace, uint64_t event, UseWords& words) {
  Json steps = Json::array();
  for (const TracedStep& step : trace.steps) {
    const ShaderTrace::Line line = step.instruction < trace.instructions.size()
                                       ? trace.instructions[step.instruction]
                                       : ShaderTrace::Line();
    Json uses = Json::array();
    for (const MemoryUse& use : step.uses) uses.push_back(words.of(use, event, trace.shader));
    const bool has_line = line.line != 0 && line.file < trace.files.size();
    steps.push_back({{"instruction", step.instruction},
                     {"text", line.text},
                     {"file", has_line ? Json(line.file) : Json()},
                     {"line", has_line ? Json(line.line) : Json()},
                     {"values", all_named_json(step.values)},
                     {"accesses", std::move(uses)}});
    if (json["first_nan"].is_null() && shows_nan(steps.back()))
      json["first_nan"] = steps.size() - 1;
  }
  json["steps"] = std::move(steps);
}

void add_listing(Json& json, const ShaderTrace& trace) {
  for (const auto& [text, file, line] : trace.instructions)
    json["instructions"].push_back({{"text", text},
                                    {"file", line != 0 ? Json(file) : Json()},
                                    {"line", line != 0 ? Json(line) : Json()}});
  for (const auto& [name, text] : trace.files)
    json["files"].push_back({{"name", name}, {"text", text}});
  for (const Invocation& each : trace.lanes) add_thread(json["lanes"].emplace_back(), each);
  for (const auto& [thread, result] : trace.fragments)
    json["fragments"].push_back({{"primitive", thread.primitive},
                                 {"instance", thread.instance},
                                 {"result", result_name(result)}});
}

}  // namespace

Stage stage_named(std::string_view name) {
  for (uint8_t each = 0; each < std::to_underlying(Stage::Library); ++each) {
    if (stage_name(Stage{each}) == lower_case(name)) return Stage{each};
  }
  bad_input("there is no stage '{}'; give vs, hs, ds, gs, ps, cs, as or ms", name);
}

Json trace_json(const FrameFile& file, const TraceQuery& query, Redo& redo) {
  const uint64_t event = query.call.event;
  require_draw(file, event);
  if (query.call.command) require_command(file, event, *query.call.command);
  const auto [trace, provenance, why_unknown] = redo.trace(query);
  Json json{{"event", event},
            {"command", trace ? or_null(trace->command) : or_null(query.call.command)},
            {"shader", trace ? Json(to_hex(trace->shader)) : Json()}};
  add_thread(json, trace ? std::optional(trace->thread) : std::nullopt);
  const std::string& note = !trace                   ? why_unknown
                            : trace->stopped.empty() ? trace->note
                                                     : trace->stopped;
  json.update({{"source", source_name(trace.has_value(), provenance)},
               {"agrees", or_null(provenance.agrees)},
               {"note", note.empty() ? Json() : Json(note)},
               {"replay", trace ? provenance_json(provenance) : Json()},
               {"ended", trace && trace->stopped.empty()},
               {"result", trace && trace->result ? Json(result_name(*trace->result)) : Json()},
               {"wave_size", trace ? Json(trace->wave_size) : Json()},
               {"lane", trace ? Json(trace->lane) : Json()},
               {"total_steps", trace ? trace->all_steps : 0},
               {"first_nan", nullptr}});
  for (const char* key :
       {"inputs", "outputs", "fragments", "lanes", "steps", "instructions", "files"})
    json[key] = Json::array();
  if (!trace) return json;
  UseWords words(file);
  json["inputs"] = all_named_json(trace->inputs);
  json["outputs"] = outputs_json(*trace, event, words);
  add_steps(json, *trace, event, words);
  add_listing(json, *trace);
  return json;
}

}  // namespace fp
