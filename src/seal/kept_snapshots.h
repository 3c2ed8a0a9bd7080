// Finds the part of a spool of snapshots that counts.
#pragma once

#include <cstdint>
#include <filesystem>

#include "base/hash.h"

namespace fp {

// Chunks, counted from 0.
struct KeptChunks {
  uint64_t first = 0;
  uint64_t end = UINT64_MAX;
  bool snapshots = false;
  bool cut_short = false;  // A snapshot follows that has no completion mark.
};

// The snapshots that the last completion mark keeps. Any other spool counts whole.
KeptChunks kept_chunks(const std::filesystem::path& spool, uint64_t damaged_from);

}  // namespace fp
