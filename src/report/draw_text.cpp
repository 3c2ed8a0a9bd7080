#include "report/draw_text.h"

#include "base/text.h"
#include "inspect/action_facts.h"
#include "report/constant_text.h"
#include "report/json_text.h"
#include "report/output.h"
#include "report/record_text.h"

namespace fp {
namespace {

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
                     draw.contains("command") ? "" : plain_text(draw["arguments"]))},
      {"Command", plain_text(draw.value("command", Json()))},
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
  const bool is_in_set = binding.contains("set");
  if (binding["kind"] == "constants")
    return !is_in_set ? "root constants" : binding["set"].is_null() ? "push constants" : "inline";
  if (status == "not_captured") return "not captured";
  if (binding["slots"] != 1) {
    return binding["slots"].is_null() ? "an unbounded array"
                                      : "an array of " + plain_text(binding["slots"]);
  }
  if (binding["kind"] == "sampler" && binding["detail"].is_object())
    return binding["parameter"].is_null() && !is_in_set ? "a static sampler" : "a sampler";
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
    } else if (key == "viewType") {
      parts.push_back(words.substr(words.rfind("TYPE_") + 5));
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
  if (std::ranges::any_of(bindings,
                          [](const Json& each) { return !each["descriptor_heap"].is_null(); }))
    print_note("--slots with an array's name or place lists what it holds");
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

void print_root_layout(const Json& draw) {
  const Json& layout = draw["root_layout"];
  if (layout.is_null()) return;
  Table table({{"PARAMETER", Align::Right}, {"TYPE"}, {"SEEN BY"}, {"FEEDS"}});
  const auto place = [](Json range, std::string_view kind) {
    range.update({{"kind", kind}, {"stage", ""}});
    return binding_place(range).substr(1);
  };
  for (const auto [index, parameter] : std::views::enumerate(layout.at("parameters"))) {
    std::vector<std::string> ranges;
    for (const Json& range : parameter.at("ranges")) {
      const Json& slots = range.at("slots");
      ranges.push_back(place(range, range.at("kind").get<std::string>()) +
                       (slots == 1 ? "" : text("[{}]", plain_text(slots))));
    }
    const std::string type = plain_text(parameter.at("type"));
    table.add({text("{}", index),
               type == "constants" ? text("{} constants", plain_text(parameter.at("words"))) : type,
               plain_text(parameter.at("visibility")), joined(ranges, ", ")});
  }
  for (const Json& sampler : layout.at("static_samplers"))
    table.add(
        {"", "static sampler", plain_text(sampler.at("visibility")), place(sampler, "sampler")});
  print_heading(text("Root signature {}, flags {}", plain_text(draw["root_signature"]),
                     plain_text(layout.at("flags"))));
  table.print();
}

}  // namespace

void print_draw(const Json& draw) {
  print_summary(draw);
  print_bindings(draw["bindings"]);
  print_unknown_bytes(draw["bindings"]);
  print_constants(draw["bindings"]);
  if (!draw.contains("command")) print_records(draw);
}

void print_draw_state(const Json& draw) {
  std::vector<std::pair<std::string, std::string>> facts;
  add_state("", draw["pipeline_state"], facts);
  for (const auto& [key, value] : draw["state"].items()) {
    if (key != "viewports" && key != "scissors") add_state(key, value, facts);
  }
  for (const Json& element : draw["input_layout"]) facts.emplace_back("input", plain_text(element));
  for (const Json& binding : draw["bindings"]) {
    if (binding["kind"] == "sampler") add_state(binding_place(binding), binding["detail"], facts);
    add_state(binding_place(binding), binding["view"], facts);
  }
  print_heading("State");
  print_facts(facts);
  print_root_layout(draw);
}

void print_slots(const Json& page) {
  const bool is_array = !page["slots"].empty() && page["slots"][0].contains("index");
  Table table({{is_array ? "INDEX" : "SLOT", Align::Right},
               {"KIND"},
               {"RESOURCE"},
               {"FORMAT"},
               {"PART"},
               {"VIEW"}});
  for (const Json& slot : page["slots"]) {
    const bool is_bound = slot["status"] == "bound";
    table.add(
        {plain_text(slot[is_array ? "index" : "slot"]), plain_text(slot["kind"]),
         is_bound ? named_id(slot["resource"], slot["resource_name"]) : plain_text(slot["status"]),
         plain_text(slot["format"]), part_text(slot),
         slot["kind"] == "sampler" ? plain_text(slot["detail"]) : view_text(slot)});
  }
  table.print();
  if (page["total"] > page["slots"].size())
    print_note(
        text("{} of the {} that the capture holds are shown; --first and --count choose others",
             page["slots"].size(), plain_text(page["total"])));
}

}  // namespace fp
