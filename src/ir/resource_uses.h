// Finds what a shader does to each of its resources, and where.
#pragma once

#include <set>

#include "ir/module.h"

namespace fp {

// An index that all threads of a call agree on: a number, or a word of a constant buffer plus one.
struct UniformIndex {
  struct Word {
    uint32_t space = 0;
    uint32_t buffer = 0;  // Its register.
    uint32_t index = 0;
    auto operator<=>(const Word&) const = default;
  };

  std::optional<Word> word;
  uint32_t addend = 0;
  auto operator<=>(const UniformIndex&) const = default;
};

// Empty if any of them is not known.
using UniformIndices = std::vector<UniformIndex>;

UniformIndices all_or_none(const std::set<std::optional<UniformIndex>>& indices);

}  // namespace fp

namespace fp::ir {

// For each value, the resources whose handle it can be. None for a handle that was kept in memory.
std::vector<std::vector<uint32_t>> referents_of(const Module& module);

struct ResourceUse {
  bool stored = false;
  bool atomic = false;
  bool counted = false;
  bool escapes = false;                              // Its handle goes where it is not followed.
  std::set<std::optional<UniformIndex>> changed_at;  // Registers, or slots of the heap.
  std::set<std::optional<UniformIndex>> used_at;     // Elements, or bytes of a raw buffer.
};

struct ResourceUses {
  std::vector<ResourceUse> each;
  bool changes_unknown = false;  // Through a handle that could be any.
};

ResourceUses resource_uses(const Module& module);

// The rows of the inputs from which the position is worked out.
std::set<uint32_t> position_inputs(const Module& module);

}  // namespace fp::ir
