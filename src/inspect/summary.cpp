#include "inspect/summary.h"

#include "base/text.h"
#include "store/resource_names.h"

namespace fp {
namespace {

uint64_t one_number(const FrameFile& file, std::string_view sql) {
  Statement row = file.prepare(sql);
  row.step();
  return row.integer(0);
}

}  // namespace

FileSummary summarise(const FrameFile& file) {
  FileSummary summary{.file_bytes = std::filesystem::file_size(file.path()),
                      .format_version = one_number(file, "PRAGMA user_version")};
  for (Statement row = file.prepare("SELECT key, value FROM meta"); row.step();) {
    summary.meta[row.string(0)] = row.string(1);
  }
  for (const char* const table :
       {"frames", "submissions", "events", "markers", "passes", "resources", "shaders",
        "checkpoints", "snapshots", "stalls", "gaps"}) {
    // Counting reads every row, and events are numbered from 1 with no holes.
    const std::string sql = std::string_view(table) == "events"
                                ? "SELECT max(id) FROM event_rows"
                                : text("SELECT count(*) FROM {}", table);
    summary.counts.push_back({table, one_number(file, sql)});
  }
  Statement row = file.prepare(
      text("SELECT g.kind, g.event, g.resource, {}, g.reason FROM gaps g ORDER BY g.id",
           resource_name_sql("g.resource", "g.event")));
  while (row.step()) {
    summary.gaps.push_back({row.string(0), row.optional<EventId>(1), row.optional<ObjectId>(2),
                            row.string(3), row.string(4)});
  }
  return summary;
}

}  // namespace fp
