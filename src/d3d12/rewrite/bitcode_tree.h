// A DXIL program as a tree of blocks and records, which can be changed and written again.
#pragma once

#include "base/hash.h"

namespace fp::edit {

struct BitcodeNode {
  uint64_t id = 0;  // A block's, or a record's code.
  std::vector<uint64_t> fields;
  bool is_block = false;
  std::vector<BitcodeNode> children;

  bool is_block_of(uint64_t wanted) const { return is_block && id == wanted; }
  bool is_record_of(uint64_t wanted) const { return !is_block && id == wanted; }
};

// `program` is a container's DXIL part. Throws an Error for bad input.
BitcodeNode read_module(ByteView program);

// That part again, with another module in it.
Bytes with_module(ByteView program, const BitcodeNode& module);

}  // namespace fp::edit
