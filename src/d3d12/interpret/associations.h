// Works out a state object's exports, and the local root signature that each is associated with.
#pragma once

#include <functional>

#include "d3d12/interpret/exports.h"

namespace fp {

struct StateObjectSources {
  // Each is given an object that the call names. Null or empty if it is not known.
  std::function<const Exports*(ObjectId)> exports;
  std::function<std::optional<RootSignature>(ObjectId)> root_signature;
};

// `call` makes a state object, and holds its libraries' bytes. The identifiers and the tables of
// work graphs are left to the runtime. Throws an Error for bad input.
Exports read_exports(const api::Call& call, const StateObjectSources& sources);

}  // namespace fp
