// Finds things in a capture by name, marker, hash, call or value.
#pragma once

#include <functional>

#include "inspect/json_rows.h"

namespace fp {

// `wanted` is part of a name in any letter case, or the start of a hash.
//  [{"kind": "marker", "id": 7, "name": "Bloom", "first_event": 310, "events": 42}]
// `kind` is "marker", "resource", "pipeline", "shader", "binding", "constant", "checkpoint" or
// "call". `id` is a shader's hash for a shader, and for a binding or a constant that it declares;
// it is null for a call. `first_event` may be null. If `wanted` is numbers, the rows of
// search_constants follow. `meanwhile` is called often, and may throw.
Json search_json(const FrameFile& file, std::string_view wanted,
                 const std::function<void()>& meanwhile = {});

}  // namespace fp
