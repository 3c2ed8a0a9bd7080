// A copy of a call's records in upload memory, with the values of this run in their fields. The
// program's buffers keep the captured values, so that checkpoints compare.
#pragma once

#include "d3d12/interpret/call_records.h"
#include "d3d12/player/gpu.h"
#include "d3d12/replay/replayed_objects.h"

namespace fp {

class TranslatedBlocks {
 public:
  using Identifiers = std::function<Identifier(const Identifier& captured)>;

  // What names nothing in this run becomes null.
  TranslatedBlocks(const Gpu& gpu, const std::vector<Block>& blocks, ReplayedObjects& objects,
                   const Identifiers& identifiers);

  // It must live until the GPU is done with it.
  const Owned<ID3D12Resource>& buffer() const { return buffer_; }
  uint64_t offset_of(uint32_t block) const { return offsets_.at(block); }
  // 0 for no block.
  uint64_t address_of(uint32_t block) const;

 private:
  Owned<ID3D12Resource> buffer_;
  std::vector<uint64_t> offsets_;
};

// Whether each address that the call is sure to use names something in this run.
bool can_translate(const std::vector<Block>& blocks, ReplayedObjects& objects);

}  // namespace fp
