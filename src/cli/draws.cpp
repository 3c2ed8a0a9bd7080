// frameproof draws and draw: the draws and dispatches, and all that one of them uses.
#include <algorithm>
#include <array>
#include <bit>

#include "cli/command.h"
#include "inspect/action_facts.h"
#include "inspect/draw_records.h"
#include "inspect/draws.h"
#include "report/json_text.h"
#include "report/output.h"
#include "report/record_text.h"

namespace fp {
namespace {

constexpr uint64_t kListedCommands = 10;

// NOLINTNEXTLINE(misc-no-recursion): stored_json bounds the depth.
void add_state(const std::string& path, const Json& value,
               std::vector<std::pair<std::string, std::string>>& facts) {
  if (value.is_object()) {
    for (const auto& [key, part] : value.items()) {
      add_state(path.empty() ? key : text("{}.{}", path, key), part, facts);
    }
  } else if (value.is_array() && !value.empty() && value[0].is_object()) {
    for (size_t i = 0; i < value.size(); ++i) add_state(text("{}[{}]", path, i), value[i], facts);
  } else {
    facts.emplace_back(path, plain_text(value));
  }
}

void print_summary(const Json& draw) {
  std::vector<std::pair<std::string, std::string>> facts = {
      {"Event", text("{} {}({})", plain_text(draw["event"]), plain_text(draw["call"]),
                     plain_text(draw["arguments"]))},
      {"Markers", path_text(draw["markers"])},
      {"Pass", plain_text(draw["pass"])},
      {"Pipeline", named_id(draw["pipeline"], draw["pipeline_name"])},
      {"Work", work_text(draw)},
      {"Topology", plain_text(draw["topology"])}};
  for (const Json& shader : draw["shaders"]) {
    facts.emplace_back("Shader " + plain_text(shader["stage"]), plain_text(shader["hash"]));
  }
  if (const Json& state = draw["state"]; state.is_object()) {
    for (const Json& port : state.at("viewports")) facts.emplace_back("Viewport", plain_text(port));
    for (const Json& rect : state.at("scissors")) facts.emplace_back("Scissor", plain_text(rect));
  }
  for (const Json& checkpoint : draw["checkpoints"]) {
    facts.emplace_back("Checkpoint",
                       text("{} of {}{}{}{}", plain_text(checkpoint["id"]),
                            named_id(checkpoint["resource"], checkpoint["resource_name"]),
                            checkpoint["kind"] == "input" ? ", input" : "",
                            checkpoint["deferred"] == true ? ", deferred" : "",
                            checkpoint["kind"] == "target" ? ", at the end of the pass" : ""));
  }
  print_facts(facts);
}

std::string bound_text(const Json& binding) {
  const Json& status = binding["status"];
  if (binding["kind"] == "constants") return "root constants";
  if (status == "not_captured") return "not captured";
  if (binding["slots"] != 1) {
    return binding["slots"].is_null() ? "an unbounded array"
                                      : "an array of " + plain_text(binding["slots"]);
  }
  if (binding["kind"] == "sampler" && binding["detail"].is_object()) return "a sampler";
  if (status == "indirect") return "set by each command";
  if (status == "null") return "a null view";
  if (status == "invalid") return "an invalid view";
  if (binding["resource"].is_null()) return "nothing";
  return named_id(binding["resource"], binding["resource_name"]);
}

// Its dimension, and the fields that are not as usual. --state has them all.
std::string view_text(const Json& binding) {
  std::vector<std::string> parts;
  const Json fields = other_view_fields(binding);
  for (const auto& [key, value] : fields.items()) {
    const std::string words = plain_text(value);
    if (key == "ViewDimension") {
      parts.push_back(words.substr(words.rfind('_') + 1));
    } else if (value != 0 && words != "RGBA" && !words.ends_with("_NONE")) {
      parts.push_back(text("{}={}", key, words));
    }
  }
  return joined(parts, ", ");
}

void print_bindings(const Json& bindings) {
  Table table({{"BINDING"},
               {"NAME"},
               {"RESOURCE"},
               {"USE"},
               {"FORMAT"},
               {"STRIDE", Align::Right},
               {"PART"},
               {"VIEW"}});
  for (const Json& binding : bindings) {
    table.add({binding_place(binding), plain_text(binding["name"]), bound_text(binding),
               binding["writes"] == true ? "write" : "read",
               binding["kind"] == "acceleration_structure" ? "acceleration structure"
                                                           : plain_text(binding["format"]),
               plain_text(binding["stride"]), part_text(binding), view_text(binding)});
  }
  print_line("");
  table.print();
}

void print_unknown_bytes(const Json& bindings) {
  std::vector<std::pair<std::string, std::string>> facts;
  for (const Json& binding : bindings) {
    for (const char* moment : {"before", "after"}) {
      const Json& origin = binding[moment];
      if (!origin.is_object() || origin["source"] != "unknown") continue;
      facts.emplace_back(text("{} {}", binding_place(binding), moment),
                         plain_text(origin["reason"]));
    }
  }
  if (facts.empty()) return;
  print_heading("Unknown before or after it");
  print_facts(facts);
}

// A matrix or an array takes a line for each of its vectors.
void print_values(const Json& values) {
  Table table({{"OFFSET", Align::Right}, {"TYPE"}, {"NAME"}, {"VALUE"}});
  for (const Json& entry : values) {
    const auto type = entry["type"].get<std::string>();
    const Json& value = entry["value"];
    Row row = {plain_text(entry["offset"]), type, plain_text(entry["name"]),
               value.is_null() ? "unknown" : plain_text(value)};
    if (!value.is_array()) {
      table.add(row);
      continue;
    }
    const std::string element = type.substr(0, type.find('['));
    const char last = element.empty() ? ' ' : element.back();
    const ptrdiff_t columns = last >= '2' && last <= '4' ? last - '0' : 4;
    for (auto first = value.begin(); first != value.end();) {
      const auto end = first + std::min(columns, value.end() - first);
      row.back() = plain_text(Json(std::exchange(first, end), end));
      table.add(std::exchange(row, Row(row.size())));
    }
  }
  table.print();
}

void print_words(const Json& words) {
  Table table({{"OFFSET", Align::Right}, {"WORD"}, {"AS UINT", Align::Right}, {"AS FLOAT"}});
  for (size_t i = 0; i < words.size(); ++i) {
    Row row = {std::to_string(i * sizeof(uint32_t)), "unknown"};
    if (!words[i].is_null()) {
      const auto word = words[i].get<uint32_t>();
      row = {row[0], text("{:#010x}", word), std::to_string(word),
             text("{}", std::bit_cast<float>(word))};
    }
    table.add(row);
  }
  table.print();
}

// Stages that see the same constants share one table.
void print_constants(const Json& bindings) {
  std::vector<std::pair<std::string, const Json*>> blocks;
  for (const Json& binding : bindings) {
    if (!binding.contains("values") || binding["slots"] != 1) continue;
    if (binding["kind"] != "constants" && binding["resource"].is_null()) continue;
    const auto same = std::ranges::find_if(blocks, [&](const auto& block) {
      const Json& other = *block.second;
      return std::ranges::all_of(
          std::array{"name", "resource", "start", "size", "detail", "values"},
          [&](const char* key) { return other[key] == binding[key]; });
    });
    if (same == blocks.end()) {
      blocks.emplace_back(binding_place(binding), &binding);
    } else {
      same->first += ", " + binding_place(binding);
    }
  }
  for (const auto& [places, block] : blocks) {
    const Json& binding = *block;
    const bool named = binding["values"].is_array();
    print_heading(named ? text("{} ({})", plain_text(binding["name"]), places)
                        : text("{}, which has no reflection", places));
    named ? print_values(binding["values"]) : print_words(binding["words"]);
    if (!named && binding["detail"].contains("unsized")) {
      print_line("Its shader gives no size, so it may go on past these bytes.");
    }
  }
}

void print_fixed_state(const Json& draw) {
  std::vector<std::pair<std::string, std::string>> facts;
  add_state("", draw["pipeline_state"], facts);
  for (const char* key : {"blend_factor", "stencil_reference", "strip_cut"}) {
    if (draw["state"].contains(key)) add_state(key, draw["state"][key], facts);
  }
  for (const Json& element : draw["input_layout"]) facts.emplace_back("input", plain_text(element));
  for (const Json& binding : draw["bindings"]) {
    if (binding["kind"] == "sampler") add_state(binding_place(binding), binding["detail"], facts);
    add_state(binding_place(binding), binding["view"], facts);
  }
  print_heading("State");
  print_facts(facts);
}

class Draws : public Command {
  void declare(Usage& usage) override {
    usage.positional("FILE", file_, "The capture");
    usage.option("--pass", "ID", query_.pass, "Only those of this pass");
    usage.option("--marker", "TEXT", query_.marker,
                 "Only those inside a marker with this in its name");
    usage.option("--resource", "ID", query_.resource, "Only those that use this resource");
    usage.option("--shader", "HASH", query_.shader, "Only those with this shader");
    usage.json_flag(json_);
    usage.example("draws game.frame --pass 3");
    usage.example("draws game.frame --marker shadows --json");
  }

  ExitCode run() override {
    JsonArray array;
    Table table({{"EVENT", Align::Right},
                 {"PASS", Align::Right},
                 {"CALL"},
                 {"WORK"},
                 {"PIPELINE"},
                 {"MARKER"}});
    const FrameFile file(file_);
    DrawRecords records(file);
    for_each_draw(file, query_, [&](const Json& draw) {
      if (json_) return array.add(draw);
      table.add({plain_text(draw["event"]), plain_text(draw["pass"]), plain_text(draw["call"]),
                 work_text(draw), named_id(draw["pipeline"], draw["pipeline_name"]),
                 path_text(draw["markers"])});
      if (draw["indirect"] != true) return;
      const Json commands = records.commands(draw["event"], kListedCommands);
      for (const Json& command : commands)
        table.add({"", "", "  " + plain_text(command["call"]), work_text(command), "", ""});
      if (draw["commands"] > commands.size()) table.add({"", "", "  ...", "", "", ""});
    });
    json_ ? array.finish() : table.print();
    return ExitCode::Fine;
  }

  DrawQuery query_;
};

class Draw : public Command {
  void declare(Usage& usage) override {
    usage.positional("FILE", file_, "The capture");
    usage.positional("EVENT", event_, "A draw or a dispatch, as `draws` lists them");
    usage.flag("--state", state_, "Also print the fixed state, input layout, samplers and views");
    usage.json_flag(json_);
    usage.example("draw game.frame 412");
    usage.example("draw game.frame 412 --state");
  }

  ExitCode run() override {
    const Json draw = draw_json(FrameFile(file_), event_);
    if (json_) {
      print_json(draw);
      return ExitCode::Fine;
    }
    print_summary(draw);
    print_bindings(draw["bindings"]);
    print_unknown_bytes(draw["bindings"]);
    print_constants(draw["bindings"]);
    print_records(draw);
    if (state_) print_fixed_state(draw);
    return ExitCode::Fine;
  }

  uint64_t event_ = 0;
  bool state_ = false;
};

const Registration<Draws> draws_registration("draws", "List the draws and dispatches");
const Registration<Draw> draw_registration("draw",
                                           "Show a draw's pipeline, bindings and constants");

}  // namespace
}  // namespace fp
