// Runs every check on a capture. docs/checks.md describes the report.
#pragma once

#include "engine/runtime_jobs.h"
#include "inspect/json_rows.h"
#include "model/check_filter.h"

namespace fp {

using ShaderRunner = std::function<CheckedShaders(const CheckJob&)>;

// At most `limit` findings are listed. All are counted. With `run_shaders`, shaders are run.
Json check_report(const FrameFile& file, const CheckFilter& filter, uint64_t limit,
                  const ShaderRunner& run_shaders = {});

}  // namespace fp
