// What a draw takes from records: its indirect commands and its shader tables.
#pragma once

#include "inspect/json_rows.h"

namespace fp {

// A draw's description has this many commands, and this many records of each shader table.
constexpr uint64_t kShownRecords = 1000;

// Rows are those of the tables, without `event`. Whatever names a resource also has
// "resource_name".
class DrawRecords {
 public:
  explicit DrawRecords(const FrameFile& file);

  Json commands(uint64_t event, uint64_t limit, uint64_t first = 0);
  // Gives the draw that command's counts, and its bindings what the command sets.
  void take_command(uint64_t event, uint64_t command, Json& draw, Json& bindings);
  // Adds "indirect_commands", "shader_records", "shader_record_count" and "exports".
  void describe(uint64_t event, uint64_t pipeline, Json& draw);

 private:
  Json with_names(uint64_t event, Json rows);

  const FrameFile& file_;
  Statement commands_, records_, record_count_, exports_, name_;
};

}  // namespace fp
