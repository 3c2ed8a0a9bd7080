#include "inspect/action_facts.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "format/setting_values.h"

namespace fp {
namespace {

constexpr std::string_view kUpload = "upload memory";

// An object copies all that it holds when it grows.
Json::object_t& make_room(Json& object, size_t keys) {
  auto& members = object.get_ref<Json::object_t&>();
  members.reserve(keys);
  return members;
}

void add_fixed_state(Json& draw, size_t bindings, Json& facts) {
  for (const Json& shader : draw["shaders"]) {
    // A state object may have several of one stage.
    Json& hashes = facts["shaders"][shader["stage"].get<std::string>()];
    hashes =
        hashes.is_null()
            ? shader["hash"]
            : Json(text("{} {}", hashes.get<std::string>(), shader["hash"].get<std::string>()));
  }
  Json& state = facts["state"];
  make_room(state, draw["pipeline_state"].size() + draw["state"].size() + bindings + 2);
  for (const char* part : {"pipeline_state", "state"}) {
    if (!draw[part].is_object()) continue;
    for (const auto& item : draw[part].items()) state[item.key()] = std::move(item.value());
  }
  state["topology"] = draw["topology"];
  state["input_layout"] = std::move(draw["input_layout"]);
}

}  // namespace

Json constant_facts(Json entries, bool named) {
  Json facts = Json::object();
  Json::object_t& members = make_room(facts, entries.size());
  for (Json& entry : entries) {
    members.emplace_back(named ? entry["name"].get<std::string>() : text("word {}", members.size()),
                         std::move(named ? entry["value"] : entry));
  }
  return facts;
}

bool names_vulkan_object(std::string_view key) {
  static constexpr std::array<std::string_view, 15> kEndings = {
      "buffer",     "buffers",   "image",  "view",           "sampler",
      "renderpass", "querypool", "event",  "events",         "semaphore",
      "pipeline",   "layout",    "dstset", "descriptorsets", "pattachments"};
  const std::string lower = lower_case(key);
  return std::ranges::any_of(kEndings, [&](auto ending) { return lower.ends_with(ending); }) &&
         key != "firstCounterBuffer";
}

Json other_view_fields(const Json& binding) {
  static constexpr std::array<std::string_view, 15> kInColumns = {
      "Format",    "FirstElement", "NumElements",     "StructureByteStride", "MostDetailedMip",
      "MipLevels", "MipSlice",     "FirstArraySlice", "ArraySize",           "First2DArrayFace",
      "NumCubes",  "FirstWSlice",  "WSize",           "PlaneSlice",          "Location"};
  Json others = Json::object();
  const auto view = binding.find("view");
  if (view == binding.end() || !view->is_object()) return others;
  for (const auto& [key, value] : view->items()) {
    if (!std::ranges::contains(kInColumns, key)) others[key] = value;
  }
  return others;
}

ActionFacts::ActionFacts(const FrameFile& file)
    : is_vulkan_(binds_by_sets(file)),
      draws_(file),
      arguments_(file.prepare("SELECT arguments FROM events WHERE id = ?")),
      uses_(file.prepare(
          "SELECT resource, start, size, first_mip, mips, first_slice, slices,"
          " first_plane, planes, format FROM call_uses WHERE event = ? ORDER BY rowid")),
      label_(file.prepare(
          "SELECT CASE WHEN memory = 'swap_chain' THEN 'back buffer' WHEN memory = 'upload' THEN ?"
          " WHEN name != '' THEN name WHEN dimension = 'buffer' THEN width || '-byte buffer'"
          " ELSE width || 'x' || height || ' ' || format || ' ' || dimension END"
          " FROM resources WHERE id = ?")) {}

const std::string& ActionFacts::label(uint64_t resource) const {
  if (const auto known = labels_.find(resource); known != labels_.end()) return known->second;
  const bool is_resource = label_.with(kUpload, resource).step();
  return labels_[resource] = is_resource ? label_.string(0) : "an object";
}

bool ActionFacts::is_upload(uint64_t resource) const { return label(resource) == kUpload; }

Json ActionFacts::of(const LinedEvent& action) {
  Json facts = Json::object();
  for (const char* kind : {"calls", "shaders", "state", "constants"}) facts[kind] = Json::object();
  // A fence's values count the frames so far.
  if (action.is_fence) return facts;
  facts["calls"] = of_call(action.event);
  if (action.is_draw) add_draw(draws_.describe(action.event), facts);
  return facts;
}

Json ActionFacts::of_call(uint64_t event) {
  Json facts = arguments_.with(event).step() ? stored_json(arguments_.string(0)) : Json::object();
  is_vulkan_ ? drop_vulkan_run_values(facts) : drop_run_values(facts);
  for (uses_.with(event); uses_.step();) {
    Json& use = facts["uses"].emplace_back(part_facts(row_json(uses_)));
    if (facts.contains("pQueryHeap") || facts.contains("queryPool")) use.erase("start");
  }
  return facts;
}

Json ActionFacts::of_fixed_state(uint64_t event) {
  Json facts = {{"shaders", Json::object()}, {"state", Json::object()}};
  Json draw = draws_.describe_unbound(event);
  add_fixed_state(draw, 0, facts);
  return facts;
}

Json ActionFacts::of_binding(const Json& binding) const {
  const Json& status = binding.at("status");
  if (status == "not_captured") return {};
  // Where the bytes of constants lie is no fact of its own, but that they have none is.
  return holds_constants(binding.at("kind").get_ref<const std::string&>()) ? status
                                                                           : part_facts(binding);
}

void ActionFacts::add_draw(Json draw, Json& facts) const {
  for (const char* key : {"indirect_commands", "shader_records"}) {
    if (!draw[key].empty()) facts["calls"][key] = record_facts(std::move(draw[key]));
  }
  for (const char* key : {"commands", "program"}) {
    if (!draw[key].is_null()) facts["calls"][key] = draw[key];
  }
  add_fixed_state(draw, draw["bindings"].size(), facts);
  make_room(facts["constants"], draw["bindings"].size());
  for (Json& binding : draw["bindings"]) {
    const std::string place = binding_place(binding);
    facts["state"][place] = of_binding(binding);
    const Json& status = binding["status"];
    if (!binding.contains("values") || (status.is_string() && status != "bound")) continue;
    const Json& name = binding["name"];
    const bool named = binding["values"].is_array();
    facts["constants"][name.is_null() ? place : place + " " + name.get<std::string>()] =
        constant_facts(std::move(binding[named ? "values" : "words"]), named);
  }
}

// Where a record lies is no fact of its own, and nor is the place of a descriptor in its heap.
Json ActionFacts::record_facts(Json records) const {
  for (Json& record : records) {
    for (const char* key : {"resource", "resource_name", "start"}) record.erase(key);
    for (Json& argument : record["sets"]) {
      argument.erase("descriptor");
      if (argument.contains("resource")) argument = part_facts(argument);
    }
  }
  return records;
}

Json ActionFacts::part_facts(const Json& row) const {
  Json facts = Json::object();
  const Json status = row.value("status", Json());
  facts["resource"] = !row["resource"].is_null() ? label(row["resource"])
                      : status == "null"         ? "a null view"
                      : status == "invalid"      ? "an invalid view"
                                                 : "nothing";
  const bool moves = facts["resource"] == kUpload;
  for (const std::string_view key : {"format", "start", "size", "stride", "first_mip", "mips",
                                     "first_slice", "slices", "first_plane", "planes", "detail"}) {
    const auto value = row.find(key);
    if (value == row.end() || value->is_null()) continue;
    if (!moves || (key != "start" && key != "size")) facts[key] = *value;
  }
  // A null view has no columns, and a shader can still tell its format.
  const bool is_null_view = status == "null" && row["view"].is_object();
  facts.update(is_null_view ? row["view"] : other_view_fields(row));
  return facts;
}

// Offsets into buffers are among the event's uses, which know whether they matter.
// NOLINTNEXTLINE(misc-no-recursion): stored_json bounds the depth.
void ActionFacts::drop_run_values(Json& arguments) const {
  if (!arguments.is_structured()) return;
  // Programs go round a ring of queries.
  const bool is_query = arguments.is_object() && arguments.contains("pQueryHeap");
  for (const auto& item : arguments.items()) {
    const std::string& key = item.key();
    Json& value = item.value();
    if (value.is_number_unsigned() && (key.starts_with('p') || key.ends_with("Buffer"))) {
      value = label(value);
    } else if (key.ends_with("Offset") || (is_query && key.ends_with("Index")) ||
               (value.is_string() && value.get_ref<std::string&>().starts_with("0x"))) {
      value = nullptr;
    } else {
      drop_run_values(value);
    }
  }
}

// NOLINTNEXTLINE(misc-no-recursion): stored_json bounds the depth.
void ActionFacts::drop_vulkan_run_values(Json& arguments) const {
  static constexpr std::array<std::string_view, 9> kMoving = {"offset",
                                                              "srcOffset",
                                                              "dstOffset",
                                                              "bufferOffset",
                                                              "countBufferOffset",
                                                              "counterBufferOffset",
                                                              "pCounterBufferOffsets",
                                                              "query",
                                                              "firstQuery"};
  if (!arguments.is_structured()) return;
  for (const auto& item : arguments.items()) {
    Json& value = item.value();
    const bool is_list = value.is_array() && !value.empty() && value[0].is_number();
    if (!value.is_number() && !is_list) {
      drop_vulkan_run_values(value);
    } else if (names_vulkan_object(item.key())) {
      for (Json& id : value) id = id.is_number() ? Json(label(id)) : id;
    } else if (std::ranges::contains(kMoving, item.key())) {
      value = nullptr;
    }
  }
}

}  // namespace fp
