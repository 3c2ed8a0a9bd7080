#include "d3d12/player/staging_arena.h"

#include <algorithm>
#include <cstring>

namespace fp {
namespace {

// Well below the largest buffer that runtimes allow.
constexpr uint64_t kLargestSharedBlock = 1024 * kMiB;
constexpr uint64_t kUsualBlock = 4 * kMiB;
constexpr uint64_t kLargePiece = kMiB;

// Calls `visit(staged offset, packed offset)` for each row.
void for_each_row(const StagedRows& rows, auto visit) {
  uint64_t packed = 0;
  for (uint32_t layer = 0; layer < rows.layers(); ++layer) {
    for (uint32_t row = 0; row < rows.shape.rows; ++row, packed += rows.shape.row_bytes) {
      visit(rows.offset + layer * rows.layer_pitch + row * rows.row_pitch, packed);
    }
  }
}

}  // namespace

void StagedRows::store(ByteView bytes) const {
  uint8_t* const start = map_buffer(buffer, &kNoBytes);
  for_each_row(*this, [&](uint64_t staged, uint64_t packed) {
    std::memcpy(start + staged, &bytes[packed], shape.row_bytes);
  });
  const D3D12_RANGE written{offset, offset + size()};
  buffer->Unmap(0, &written);
}

Bytes StagedRows::load() const {
  Bytes bytes;
  bytes.reserve(shape.bytes());
  const D3D12_RANGE read{offset, offset + size()};
  const uint8_t* const start = map_buffer(buffer, &read);
  for_each_row(*this, [&](uint64_t staged, uint64_t) {
    bytes.insert(bytes.end(), start + staged, start + staged + shape.row_bytes);
  });
  buffer->Unmap(0, &kNoBytes);
  return bytes;
}

void StagedRows::show(const std::function<void(ByteView)>& to) const {
  const auto unmap = [&](const uint8_t*) { buffer->Unmap(0, &kNoBytes); };
  const D3D12_RANGE read{offset, offset + size()};
  const std::unique_ptr<const uint8_t, decltype(unmap)> start(map_buffer(buffer, &read), unmap);
  to({start.get() + offset, shape.bytes()});
}

void StagingArena::place(StagedRows& rows) {
  const uint64_t size =
      align_up(rows.size() + rows.offset_multiple - 1, D3D12_TEXTURE_DATA_PLACEMENT_ALIGNMENT);
  const uint64_t to_come = unplaced_;
  unplaced_ -= std::min(unplaced_, size);
  if (!open_ || open_->size - used_ < size) {
    // One block for all that is still to come needs no more than the caller made room for.
    const bool rest_at_once = size <= to_come && to_come <= kLargestSharedBlock;
    if (!rest_at_once && size >= kLargePiece) {
      rows.buffer = take(size, StagingPool::Fit::Exact).buffer.get();
      rows.offset = 0;
      return;
    }
    // Only the last may be loose, or the spare bytes would be missed by those after it.
    open_ = rest_at_once ? &take(to_come, StagingPool::Fit::Loose)
                         : &take(kUsualBlock, StagingPool::Fit::Exact);
    used_ = 0;
  }
  rows.buffer = open_->buffer.get();
  rows.offset = align_up(used_, rows.offset_multiple);
  used_ += size;
}

StagingPool::Block& StagingArena::take(uint64_t size, StagingPool::Fit fit) {
  blocks_.push_back(pool_.take(size, fit));
  return *blocks_.back();
}

}  // namespace fp
