// Carves the staging memory of one submission out of few of a pool's blocks.
#pragma once

#include <functional>
#include <vector>

#include "base/bytes.h"
#include "d3d12/interpret/call_records.h"
#include "d3d12/player/staging_pool.h"

namespace fp {

// Where a region's rows lie in a staging buffer. A layer is one slice of a volume, or one sample.
struct StagedRows {
  Shape shape;
  uint64_t row_pitch = 0;
  uint64_t layer_pitch = 0;
  uint64_t offset_multiple = 1;  // Asked for in place of the usual alignment.
  ID3D12Resource* buffer = nullptr;
  uint64_t offset = 0;

  uint32_t layers() const { return shape.depth * shape.samples; }
  uint64_t size() const { return layer_pitch * layers(); }

  // Both take and give the rows tightly packed.
  void store(ByteView bytes) const;
  Bytes load() const;

  bool is_tight() const {
    return row_pitch == shape.row_bytes && (layers() == 1 || layer_pitch == row_pitch * shape.rows);
  }
  // Only if they are tight.
  void show(const std::function<void(ByteView)>& to) const;
};

class StagingArena {
 public:
  // `expected` is the sum of what will be placed, or 0 if that is not known. Up to 1 GiB it is
  // taken as one loose block; beyond that, the unused ends of small blocks come on top.
  StagingArena(StagingPool& pool, uint64_t expected) : pool_(pool), unplaced_(expected) {}

  // Sets the buffer and offset, aligned for a texture copy. They are good for the arena's life.
  void place(StagedRows& rows);

 private:
  StagingPool::Block& take(uint64_t size, StagingPool::Fit fit);

  StagingPool& pool_;
  uint64_t unplaced_;
  std::vector<std::shared_ptr<StagingPool::Block>> blocks_;
  StagingPool::Block* open_ = nullptr;
  uint64_t used_ = 0;  // Of the open block.
};

}  // namespace fp
