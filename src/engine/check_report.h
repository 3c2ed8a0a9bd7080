// Runs every check on a capture. docs/checks.md describes the report.
#pragma once

#include "inspect/json_rows.h"
#include "model/check_filter.h"

namespace fp {

// At most `limit` findings are listed. All are counted.
Json check_report(const FrameFile& file, const CheckFilter& filter, uint64_t limit);

}  // namespace fp
