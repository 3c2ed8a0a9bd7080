#include "inspect/descriptors.h"

#include "base/error.h"
#include "format/setting_values.h"
#include "inspect/action_facts.h"
#include "inspect/given_ids.h"
#include "inspect/typed_values.h"
#include "store/resource_names.h"

namespace fp {
namespace {

constexpr std::string_view kSlotsThen =
    R"(FROM descriptors d WHERE heap = ?1 AND slot >= ?3 AND slot < ?4
  AND event = (SELECT max(event) FROM descriptor_rows WHERE heap = ?1 AND slot = d.slot AND event <= ?2))";

Json slots_between(const FrameFile& file, uint64_t heap, uint64_t event, Range slots, uint64_t from,
                   uint64_t count) {
  if (count == 0 || count > kMostListedSlots)
    bad_input("--count is {}; give from 1 to {} slots", count, kMostListedSlots);
  Statement total = file.prepare(text("SELECT count(*) {}", kSlotsThen));
  total.with(heap, event, slots.first, slots.end).step();
  Statement rows = file.prepare(text(
      R"(SELECT slot, event, kind, resource, {} AS resource_name, format, start, size, stride, first_mip, mips,)"
      R"( first_slice, slices, detail AS "detail:json", status, view AS "view:json" {} ORDER BY slot LIMIT ?5)",
      resource_name_sql("d.resource", "?2"), kSlotsThen));
  return {{"heap", heap},
          {"total", total.integer(0)},
          {"slots", rows_json(rows.with(heap, event, from, slots.end, count))}};
}

// An array may be fed by several ranges, each of which is a binding.
uint64_t first_index_of(const FrameFile& file, uint64_t event, const Json& binding) {
  if (binding.at("slot").is_null()) return 0;
  Statement row = file.prepare(
      "SELECT reflection FROM draw_rows JOIN pipeline_shaders s USING (pipeline)"
      " JOIN shaders ON hash = shader WHERE event = ? AND s.stage = ? AND reflection IS NOT NULL");
  for (row.with(event, binding.at("stage").get<std::string>()); row.step();) {
    const Json reflection = stored_json(row.string(0));
    if (const Json* array = reflected_binding(reflection, binding.at("kind").get<std::string>(),
                                              binding["slot"], binding.at("space")))
      return binding["slot"].get<uint64_t>() - array->at("slot").get<uint64_t>();
  }
  return 0;
}

}  // namespace

Json heaps_json(const FrameFile& file) {
  Statement rows = file.prepare(
      "SELECT id, coalesce((SELECT name FROM names WHERE object = id ORDER BY event DESC), '') AS "
      "name, kind, slots,"
      " (SELECT count(DISTINCT slot) FROM descriptor_rows WHERE heap = id) AS captured FROM "
      "descriptor_heaps");
  return rows_json(rows);
}

Json heap_slots_json(const FrameFile& file, uint64_t heap, std::optional<uint64_t> event,
                     SlotPage page) {
  require_id(file, "descriptor_heaps", "descriptor heap", heap);
  if (event) require_id(file, "events", "event", *event);
  return slots_between(file, heap, event.value_or(INT64_MAX), {0, INT64_MAX},
                       std::min<uint64_t>(page.first, INT64_MAX), page.count);
}

Json array_slots_json(const FrameFile& file, uint64_t event, const Json& binding, SlotPage page) {
  if (binding.at("descriptor_heap").is_null())
    bad_input("{} of event {} is no array that lies in a heap", binding_place(binding), event);
  const uint64_t start = binding.at("descriptor");
  const uint64_t first_index = first_index_of(file, event, binding);
  const uint64_t end =
      binding["slots"].is_null() ? INT64_MAX : start + binding["slots"].get<uint64_t>();
  const uint64_t skipped = std::clamp<uint64_t>(page.first, first_index, UINT32_MAX) - first_index;
  Json found = slots_between(file, binding["descriptor_heap"], event, {start, end}, start + skipped,
                             page.count);
  for (Json& slot : found["slots"])
    slot["index"] = slot["slot"].get<uint64_t>() - start + first_index;
  return found;
}

const Json& array_named(const Json& draw, const std::string& word) {
  std::vector<std::string> arrays;
  for (const Json& binding : draw["bindings"]) {
    if (binding["descriptor_heap"].is_null()) continue;
    const std::string place = binding_place(binding);
    const std::string name = binding["name"].is_string() ? binding["name"].get<std::string>() : "";
    if (lower_case(word) == place || (!name.empty() && lower_case(word) == lower_case(name)))
      return binding;
    arrays.push_back(text("'{}'", name.empty() ? place : name));
  }
  bad_input("event {} has no long array '{}'; {}", draw["event"].dump(), word,
            arrays.empty() ? "`frameproof draw` lists all that it binds"
                           : "it has " + joined(arrays, ", "));
}

}  // namespace fp
