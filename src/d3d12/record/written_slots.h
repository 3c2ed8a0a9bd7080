// What a capture has of one descriptor heap. Only the parts that are reached take memory.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

namespace fp::record {

class WrittenSlots {
 public:
  static constexpr uint32_t kInBlock = 1024;
  struct Block {
    std::array<uint64_t, kInBlock> hashes{};  // Of what was last written, or 0.
    // The number that each had when it was written, if its resource is settled; or else 0.
    std::array<uint32_t, kInBlock> settled{};
    uint64_t searches = 0;  // After another, those numbers may stand for other descriptors.
  };

  Block& block_of(uint64_t slot, uint64_t searches) {
    if (slot / kInBlock >= blocks_.size()) blocks_.resize(slot / kInBlock + 1);
    std::unique_ptr<Block>& block = blocks_[slot / kInBlock];
    if (!block) block = std::make_unique<Block>();
    if (block->searches != searches) block->settled.fill(0);
    block->searches = searches;
    return *block;
  }

 private:
  std::vector<std::unique_ptr<Block>> blocks_;
};

}  // namespace fp::record
