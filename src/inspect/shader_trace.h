// One thread of a draw or a dispatch, step by step.
#pragma once

#include "inspect/redo.h"

namespace fp {

// "vs" to "ms", in any letter case. Throws an Error that lists them.
Stage stage_named(std::string_view name);

// docs/cpu.md has the keys. A wrong event or thread throws an Error that says why.
Json trace_json(const FrameFile& file, const TraceQuery& query, Redo& redo);

}  // namespace fp
