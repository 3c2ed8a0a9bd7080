// Orders blocks so that lanes which part at a branch meet again as early as they can.
#pragma once

#include "ir/module.h"

namespace fp::ir {

// The nodes that the first leads to, each before all that it leads to except around a loop.
std::vector<uint32_t> forward_order(const std::vector<std::vector<uint32_t>>& next);

struct OrderedBlocks {
  Function function;
  std::vector<uint32_t> origins;  // The place that each had.
};

// Drops what cannot be reached, and fills in `previous` and `repeats`.
OrderedBlocks order_blocks(std::vector<Block> blocks);

// For each block, the first later one on all of its ways to an end, or else the count of blocks.
std::vector<size_t> joins_of(const Function& function);

}  // namespace fp::ir
