// Lists shaders, and describes one.
#pragma once

#include "inspect/json_rows.h"

namespace fp {

// The whole hash that starts with these digits, in any letter case. Throws an Error unless there is
// exactly one.
std::string find_shader(const FrameFile& file, std::string_view digits);

// [{"hash": "ab12...", "stage": "ps", "size": 1024, "order_dependent": false, "draws": 12,
//   "first_event": 204, "pipelines": [{"id": 18, "name": "Sky"}]}]
Json shaders_json(const FrameFile& file);

// One of those, plus "reflection" (docs/tables.md), "disassembly" and "disassembly_error", any of
// which may be null.
Json shader_json(const FrameFile& file, std::string_view digits);

}  // namespace fp
