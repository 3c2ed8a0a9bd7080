// Turns a spool into a .frame file.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "seal/disassembly.h"

namespace fp {

struct SealSummary {
  uint64_t frames = 0;
  uint64_t events = 0;
  uint64_t passes = 0;
  uint64_t checkpoints = 0;
  uint64_t gaps = 0;
  uint64_t snapshots = 0;
  bool cut_short = false;           // The spool stops before the capture's end.
  std::vector<std::string> stalls;  // A report for each queue that stopped.
};

// A spool that stops early is sealed up to its last whole chunk, with a gap for the rest. The spool
// is left as it is. `meta` is added to the table of that name. `progress` is told how many bytes
// are read, and how many there are. If `before_commit` throws, nothing is written.
SealSummary seal(const std::filesystem::path& spool, const std::filesystem::path& output,
                 const std::map<std::string, std::string>& meta,
                 const Disassembler& disassembler = {},
                 const std::function<void(uint64_t, uint64_t)>& progress = {},
                 const std::function<void(const SealSummary&)>& before_commit = {});

}  // namespace fp
