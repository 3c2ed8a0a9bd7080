#include "inspect/action_facts.h"

#include <algorithm>
#include <array>

#include "base/text.h"

namespace fp {
namespace {

constexpr std::string_view kUpload = "upload memory";

// An object copies all that it holds when it grows.
Json::object_t& make_room(Json& object, size_t keys) {
  auto& members = object.get_ref<Json::object_t&>();
  members.reserve(keys);
  return members;
}

}  // namespace

std::string binding_place(const Json& binding) {
  const auto kind = binding.at("kind").get<std::string>();
  const Json& slot = binding.at("slot");
  if (binding.at("stage").is_null())
    return slot.is_null() ? kind : text("{} {}", kind, slot.dump());
  const char letter = kind.starts_with("constant")                              ? 'b'
                      : kind == "read_only" || kind == "acceleration_structure" ? 't'
                      : kind == "sampler"                                       ? 's'
                                                                                : 'u';
  std::string place = text("{} {}{}", binding.at("stage").get<std::string>(), letter,
                           slot.is_null() ? " heap" : slot.dump());
  if (!slot.is_null() && binding.at("space") != 0)
    place += text(" space{}", binding.at("space").dump());
  return kind == "counter" ? place + " counter" : place;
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
    : draws_(file),
      arguments_(file.prepare("SELECT arguments FROM events WHERE id = ?")),
      uses_(file.prepare(
          "SELECT resource, start, size, first_mip, mips, first_slice, slices,"
          " first_plane, planes, format FROM call_uses WHERE event = ? ORDER BY rowid")) {
  Statement row = file.prepare(
      "SELECT id, CASE WHEN memory = 'swap_chain' THEN 'back buffer' WHEN memory = 'upload' THEN ?"
      " WHEN name != '' THEN name WHEN dimension = 'buffer' THEN width || '-byte buffer'"
      " ELSE width || 'x' || height || ' ' || format || ' ' || dimension END FROM resources");
  for (row.with(kUpload); row.step();) labels_[row.integer(0)] = row.string(1);
}

const std::string& ActionFacts::label(uint64_t resource) const {
  static const std::string other = "an object";
  const auto found = labels_.find(resource);
  return found == labels_.end() ? other : found->second;
}

Json ActionFacts::of(const LinedEvent& action) {
  Json facts = Json::object();
  for (const char* kind : {"calls", "shaders", "state", "constants"}) facts[kind] = Json::object();
  // A fence's values count the frames so far.
  if (action.is_fence) return facts;
  if (arguments_.with(action.event).step()) facts["calls"] = stored_json(arguments_.string(0));
  drop_run_values(facts["calls"]);
  for (uses_.with(action.event); uses_.step();) {
    Json& use = facts["calls"]["uses"].emplace_back(part_facts(row_json(uses_)));
    if (facts["calls"].contains("pQueryHeap")) use.erase("start");
  }
  if (action.is_draw) add_draw(draws_.describe(action.event), facts);
  return facts;
}

void ActionFacts::add_draw(Json draw, Json& facts) const {
  for (const Json& shader : draw["shaders"]) {
    // A state object may have several of one stage.
    Json& hashes = facts["shaders"][shader["stage"].get<std::string>()];
    hashes =
        hashes.is_null()
            ? shader["hash"]
            : Json(text("{} {}", hashes.get<std::string>(), shader["hash"].get<std::string>()));
  }
  for (const char* key : {"indirect_commands", "shader_records"}) {
    if (!draw[key].empty()) facts["calls"][key] = record_facts(std::move(draw[key]));
  }
  for (const char* key : {"commands", "program"}) {
    if (!draw[key].is_null()) facts["calls"][key] = draw[key];
  }
  Json& state = facts["state"];
  make_room(state,
            draw["pipeline_state"].size() + draw["state"].size() + draw["bindings"].size() + 2);
  make_room(facts["constants"], draw["bindings"].size());
  for (const char* part : {"pipeline_state", "state"}) {
    if (!draw[part].is_object()) continue;
    for (const auto& item : draw[part].items()) state[item.key()] = std::move(item.value());
  }
  state["topology"] = draw["topology"];
  state["input_layout"] = std::move(draw["input_layout"]);
  for (Json& binding : draw["bindings"]) {
    const std::string place = binding_place(binding);
    const Json status = binding["status"];
    const bool captured = status != "not_captured";
    if (!binding.contains("values")) {
      state[place] = captured ? part_facts(binding) : Json();
      continue;
    }
    // Where its bytes lie is no fact of its own, but that it has none is.
    state[place] = captured ? status : Json();
    if (status.is_string() && status != "bound") continue;
    const Json& name = binding["name"];
    Json& constants =
        facts["constants"][name.is_null() ? place : place + " " + name.get<std::string>()];
    const bool named = binding["values"].is_array();
    Json& entries = binding[named ? "values" : "words"];
    constants = Json::object();
    Json::object_t& members = make_room(constants, entries.size());
    for (Json& entry : entries) {
      members.emplace_back(
          named ? entry["name"].get<std::string>() : text("word {}", members.size()),
          std::move(named ? entry["value"] : entry));
    }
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

}  // namespace fp
