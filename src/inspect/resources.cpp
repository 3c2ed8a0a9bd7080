#include "inspect/resources.h"

#include "inspect/given_ids.h"
#include "inspect/markers.h"
#include "store/resource_names.h"

namespace fp {
namespace {

// Within an event: contents and inputs, reads, writes and barriers, then what it left.
constexpr std::string_view kHistory = R"(
  WITH history (event, turn, action, kind, id, start, size, first_mip, mips, first_slice, slices,
                subresource, state_before, state_after) AS (
    SELECT event, 1 + writes, iif(writes, 'write', 'read'), kind, NULL, start, size, first_mip, mips,
           first_slice, slices, NULL, NULL, NULL FROM uses WHERE resource = ?1
    UNION SELECT event, 1 + writes, iif(writes, 'may_write', 'may_read'), kind, NULL, start, size,
           first_mip, mips, first_slice, slices, NULL, NULL, NULL
      FROM possible_uses WHERE resource = ?1
    UNION ALL SELECT event, 2, 'barrier', kind, NULL, NULL, NULL, NULL, NULL, NULL, NULL,
           subresource, state_before, state_after FROM barriers WHERE resource = ?1
    UNION ALL SELECT event, iif(kind IN ('query', 'undefined'), 3, 0),
           iif(kind = 'geometry', 'built_from', 'contents'), kind, id,
           iif(format IS NULL AND kind != 'geometry', start, NULL), size,
           NULL, NULL, NULL, NULL, subresource, NULL, NULL
      FROM contents WHERE resource = ?1
    UNION ALL SELECT event, iif(kind = 'input', 0, 3), 'checkpoint', kind, id,
           iif(format IS NULL, start, NULL), size, NULL, NULL, NULL, NULL, subresource, NULL, NULL
      FROM checkpoints WHERE resource = ?1)
  SELECT h.event AS event, call, pass, marker AS markers, action, h.kind AS kind, h.id AS id, start,
         size, first_mip, mips, first_slice, slices, subresource, state_before, state_after
  FROM history h LEFT JOIN events e ON e.id = h.event LEFT JOIN draw_rows d ON d.event = h.event
  ORDER BY h.event, turn, h.id)";

}  // namespace

Json resources_json(const FrameFile& file, std::string_view name) {
  Statement rows = file.prepare(
      text("SELECT r.*, coalesce(read, 0) AS reads, coalesce(written, 0) AS writes FROM resources r"
           " LEFT JOIN (SELECT resource, count(DISTINCT iif(writes, NULL, event)) AS read,"
           "  count(DISTINCT iif(writes, event, NULL)) AS written FROM uses GROUP BY resource)"
           " ON resource = id WHERE ?1 IS NULL OR id IN"
           "  (SELECT id FROM {} WHERE instr(lower(name), lower(?1))) ORDER BY id",
           kEveryResourceName));
  return rows_json(rows.with(name.empty() ? std::nullopt : std::optional(name)));
}

Json resource_json(const FrameFile& file, uint64_t id) {
  require_id(file, "resources", "resource", id);
  Statement row = file.prepare(
      "SELECT r.*, heap, start AS heap_start FROM resources r"
      " LEFT JOIN placements ON resource = id WHERE id = ?");
  row.with(id).step();
  Json resource = row_json(row);
  resource["names"] = rows_json(
      file.prepare("SELECT event, name FROM names WHERE object = ? ORDER BY event").with(id));
  Json history = rows_json(file.prepare(kHistory).with(id));
  const MarkerTree markers(file);
  for (Json& step : history) {
    Json& path = step["markers"];
    path = markers.path_names(path.is_number() ? path.get<MarkerId>() : MarkerId::None);
  }
  resource["history"] = std::move(history);
  return resource;
}

}  // namespace fp
