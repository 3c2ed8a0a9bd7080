// Turns a spool into a .frame file.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "model/sealing.h"

namespace fp {

// A spool that stops early is sealed up to its last whole chunk, with a gap for the rest.
SealSummary seal(const SealRequest& request);

}  // namespace fp
