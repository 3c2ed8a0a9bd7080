#include "inspect/search.h"

#include "base/error.h"
#include "format/setting_values.h"
#include "inspect/constant_search.h"
#include "store/frame_file.h"
#include "store/resource_names.h"

namespace fp {
namespace {

// Fewer than four digits of a hash would match by chance.
constexpr std::string_view kSearch = R"(
  WITH shader_draws (shader, first_event, events) AS MATERIALIZED (
    SELECT shader, min(event), count(*) FROM pipeline_shaders JOIN draw_rows USING (pipeline)
    GROUP BY shader)
  SELECT 'marker' AS kind, id, name, first_event, last_event - first_event + 1 AS events
    FROM markers WHERE instr(lower(name), ?1)
  UNION ALL SELECT 'resource', id, name, first_event, coalesce(events, 0) FROM {}
    LEFT JOIN (SELECT resource, min(event) AS first_event, count(DISTINCT event) AS events FROM uses
               GROUP BY resource) ON resource = id WHERE instr(lower(name), ?1)
  UNION ALL SELECT 'pipeline', id, name, min(event), count(event)
    FROM pipelines LEFT JOIN draw_rows ON pipeline = id WHERE instr(lower(name), ?1) GROUP BY id
  UNION ALL SELECT 'shader', hash, stage, first_event, coalesce(events, 0)
    FROM shaders LEFT JOIN shader_draws ON shader = hash WHERE length(?1) >= 4 AND instr(hash, ?1) = 1
  UNION ALL SELECT DISTINCT iif(instr(path, 'members'), 'constant', 'binding'), hash, atom,
      first_event, coalesce(events, 0)
    FROM shaders LEFT JOIN shader_draws ON shader = hash, json_tree(reflection)
    WHERE key = 'name' AND instr(lower(atom), ?1)
  UNION ALL SELECT 'checkpoint', id, blob, event, 1 FROM checkpoints
    WHERE length(?1) >= 4 AND instr(blob, ?1) = 1
  UNION ALL SELECT 'call', NULL, name, min(e.id), count(*)
    FROM event_rows e JOIN call_names c ON c.id = e.call WHERE instr(lower(name), ?1) GROUP BY name)";

}  // namespace

Json search_json(const FrameFile& file, std::string_view wanted,
                 const std::function<void()>& meanwhile) {
  if (wanted.empty())
    bad_input("there is nothing to find; give part of a name or of a hash, or a value");
  Json all = rows_json(file.prepare(text(kSearch, kEveryResourceName)).with(lower_case(wanted)));
  if (const std::vector<WantedNumber> numbers = wanted_numbers(wanted); !numbers.empty()) {
    for (Json& row : search_constants(file, numbers, meanwhile)) all.push_back(std::move(row));
  }
  return all;
}

}  // namespace fp
