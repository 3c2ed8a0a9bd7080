// Lists resources, and tells the history of one.
#pragma once

#include "inspect/json_rows.h"

namespace fp {

// An array of the rows of `resources`, each plus "reads" and "writes": how many events do so.
// `name` is part of a name, in any letter case.
Json resources_json(const FrameFile& file, std::string_view name = {});

// A row of `resources`, plus "heap" and "heap_start" (null unless it is placed), and "history":
//  [{"event": 204, "call": "DrawInstanced", "pass": 2, "markers": ["Scene"], "action": "write",
//    "kind": "target", "id": null, "start": null, "size": null, "first_mip": 0, "mips": 1,
//    "first_slice": 0, "slices": 1, "subresource": null, "state_before": null, "state_after":
//    null}]
// `action` is "read", "write", "may_read", "may_write", "barrier", "contents" or "checkpoint", and
// `kind` is that of the row in its table. `id` is that of contents or a checkpoint.
// A wrong id throws an Error that gives the valid range.
Json resource_json(const FrameFile& file, uint64_t id);

}  // namespace fp
