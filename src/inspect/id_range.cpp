#include "inspect/id_range.h"

#include "base/error.h"

namespace fp {

void require_id(const FrameFile& file, std::string_view table, std::string_view noun, uint64_t id) {
  if (file.prepare(text("SELECT 1 FROM {} WHERE id = ?", table)).with(id).step()) return;
  Statement range = file.prepare(text("SELECT min(id), max(id) FROM {}", table));
  range.step();
  if (range.is_null(0)) {
    bad_input("{} has no {} {}: it has no {} at all", file.path().string(), noun, id, table);
  }
  bad_input("{} has no {} {}: its {} run from {} to {}", file.path().string(), noun, id, table,
            range.integer(0), range.integer(1));
}

}  // namespace fp
