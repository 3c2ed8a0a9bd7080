// A write whose result the capture does not hold, and the words for it.
#pragma once

#include "inspect/json_rows.h"
#include "inspect/resource_changes.h"

namespace fp {

struct MissingWrite {
  uint64_t event = 0;
  std::string call;
  std::string kind;
  bool possible = false;  // It may not have written.

  // As "no checkpoint holds what ResolveSubresource 45 wrote".
  std::string reason() const;
};

MissingWrite missing_write(const FrameFile& file, const ResourceChange& write);

// Why a value is unknown, also where no write is to blame.
std::string unknown_reason(const std::optional<MissingWrite>& write);

// {"event": 45, "call": "ResolveSubresource", "kind": "resolve", "possible": false, "reason":
// "..."} or null.
Json missing_json(const std::optional<MissingWrite>& write);

}  // namespace fp
