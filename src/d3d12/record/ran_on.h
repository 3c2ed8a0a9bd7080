// The runtime and the drivers that the program runs on, for a capture's `meta` table.
#pragma once

#include <string>

#include "base/hash.h"

namespace fp::record {

struct RuntimeAndDriver {
  std::string runtime;
  std::string driver;
};

// Whoever loaded the runtime tells this, for each adapter that gets a device.
void note_adapter(const std::string& adapter, RuntimeAndDriver on);
// Empty for an adapter that nobody has told of.
RuntimeAndDriver behind_adapter(const std::string& adapter);

}  // namespace fp::record
