// A function of a shader, laid out for the executor: each value has its row.
#pragma once

#include <bitset>
#include <memory>
#include <mutex>

#include <unordered_map>
#include "base/hash.h"
#include "cpu/kernels.h"

namespace fp::cpu {

// The first rows of every program.
constexpr uint32_t kSystemRows = 0;
constexpr uint32_t kInputRows = kSystemRows + std::to_underlying(ir::System::Count);
constexpr uint32_t kOutputRows = kInputRows + ir::kLocations;
constexpr uint32_t kPartRows = kOutputRows + ir::kLocations;
constexpr uint32_t kSpareRows = kPartRows + ir::kMostParts;
constexpr uint32_t kFixedRows = kSpareRows + 2;

// docs/cpu.md states it.
constexpr uint32_t kMostRows = 1 << 16;

enum class Pace : uint8_t {
  // What nothing uses is left out, and what all threads share is worked out once for a call.
  Fast,
  // Every operation runs in its place.
  Stepwise,
};

struct Step {
  Kernel kernel = nullptr;
  uint32_t result = 0;
  std::array<uint32_t, 3> operands{};
  ir::Value value = 0;
  bool outlives_block = false;  // So lanes that are elsewhere must keep theirs.
};

// A phi takes its value from a row that each edge fills.
struct Move {
  ir::Value phi = 0;
  ir::Value from = 0;
  uint32_t to = 0;
};

struct PlannedBlock {
  std::vector<Step> steps;
  std::array<std::vector<Move>, 2> moves;  // For each of its `next`.
};

struct Program {
  // Throws an Error for an unknown answer past the limits.
  Program(const ir::Module& module, size_t function, Pace pace);

  // The row that each edge into a phi's block fills.
  uint32_t arrival_of(ir::Value phi) const { return arrivals.at(phi); }

  const ir::Module& module;
  const ir::Function& function;
  const uint64_t serial;
  std::vector<uint32_t> row_of;  // By value.
  std::unordered_map<ir::Value, uint32_t> arrivals;
  uint32_t rows = kFixedRows;
  std::vector<ir::Value> constants;
  std::vector<Step> prelude;
  std::vector<PlannedBlock> blocks;
  // Those that it reads.
  std::bitset<ir::kLocations> inputs;
  std::bitset<std::to_underlying(ir::System::Count)> systems;
};

// A module with its programs, which any thread may ask for.
class Shader {
 public:
  Shader(ir::Module module, Hash hash);

  const Program& program(size_t function, Pace pace) const;
  uint32_t bytes_in(ir::Space space) const { return bytes_[std::to_underlying(space)]; }

  const ir::Module module;
  const Hash hash;
  std::vector<uint32_t> offsets;  // Of each variable, within its space.
  Bytes tables;
  Bytes first_private;  // What each thread's memory starts with.
  bool writes_resources = false;
  bool discards = false;
  bool uses_quads = false;
  bool threads_meet = false;  // In a wave, or in their group's memory.
  bool shows_order = false;   // Its threads run one after another, so that each run gives the same.

 private:
  std::array<uint32_t, 4> bytes_{};
  mutable std::mutex mutex_;
  mutable std::array<std::array<std::unique_ptr<Program>, 2>, 2> programs_;
};

// Counts from 1, for all threads together.
uint64_t next_serial();

}  // namespace fp::cpu
