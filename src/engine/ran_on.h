// How reports name what a frame ran on.
#pragma once

#include "inspect/json_rows.h"
#include "model/runtime.h"

namespace fp {

RanOn captured_on(const FrameFile& file);
std::string ran_on_text(const RanOn& on);
// Two lines, with no line end after the second.
std::string runs_text(const RanOn& captured, const RanOn& replayed);
// {"runtime", "adapter", "driver"}. Reports hold these as `captured_on` and `replayed_on`.
Json ran_on_json(const RanOn& on);
RanOn ran_on_from(const Json& object);

}  // namespace fp
