// Lines up two captures by markers and order, and finds what changed.
#pragma once

#include <functional>

#include "inspect/json_rows.h"

namespace fp {

// Past so many, the calls are no longer compared.
constexpr uint64_t most_counted_changes(uint64_t limit) { return std::max<uint64_t>(limit, 1000); }

// {"same": false, "compared": {"events": 180, "checkpoints": 52}, "total": 3, "changes": [
//   {"kind": "constants", "event_a": 40, "event_b": 41, "call": "Dispatch", "markers": ["Fire"],
//    "what": "cs b0 Emitter.gravity", "a": -9.8, "b": 9.8, "checkpoint_a": null,
//    "checkpoint_b": null}],
//  "checkpoints": [{"a": 1, "b": 1, "same": true}], "passes": [{"a": 1, "b": 1}]}
// `changes` are the first `limit`, in the order of the frame. `total` is null if counting has
// stopped. `kind` is "calls", "state", "constants", "shaders" or "results". `a` and `b` are any
// JSON. Where only one capture has the event, the other's is null. `checkpoints` and `passes` are
// those that line up.
// `at_times` is called now and then, on one thread at a time, and may throw to end the work.
Json diff_json(const FrameFile& a, const FrameFile& b, uint64_t limit,
               const std::function<void()>& at_times = {});

}  // namespace fp
