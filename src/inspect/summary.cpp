#include "inspect/summary.h"

#include "base/text.h"
#include "store/resource_names.h"

namespace fp {

FileSummary summarise(const FrameFile& file) {
  FileSummary summary{.file_bytes = std::filesystem::file_size(file.path()),
                      .format_version = file.format()};
  for (Statement row = file.prepare("SELECT key, value FROM meta"); row.step();) {
    summary.meta[row.string(0)] = row.string(1);
  }
  for (const char* const table :
       {"frames", "submissions", "events", "markers", "passes", "resources", "shaders",
        "checkpoints", "snapshots", "stalls", "gaps"}) {
    summary.counts.emplace_back(table, file.count(table));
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
