#include "d3d12/replay/translated_blocks.h"

#include <algorithm>
#include <cstring>

namespace fp {
namespace {

// A block keeps its address's alignment, up to the largest that any use needs.
constexpr uint64_t kAlignment = 256;

uint64_t translated(Field::Kind kind, uint64_t captured, ReplayedObjects& objects) {
  if (captured == 0) return 0;
  if (kind == Field::Kind::Structure) return objects.structure(captured);
  return kind == Field::Kind::Handle ? objects.gpu_handle(captured) : objects.address(captured);
}

}  // namespace

TranslatedBlocks::TranslatedBlocks(const Gpu& gpu, const std::vector<Block>& blocks,
                                   ReplayedObjects& objects, const Identifiers& identifiers) {
  uint64_t size = 0;
  for (const Block& block : blocks) {
    offsets_.push_back(align_up(size, kAlignment) + block.address % kAlignment);
    size = offsets_.back() + block.bytes.size();
  }
  buffer_ = gpu.make_buffer(D3D12_HEAP_TYPE_UPLOAD, size + kAlignment);
  uint8_t* const mapped = map_buffer(buffer_.get(), &kNoBytes);
  for (size_t i = 0; i < blocks.size(); ++i) {
    const Block& block = blocks[i];
    uint8_t* const start = mapped + offsets_[i];
    std::ranges::copy(block.bytes, start);
    for (const Field& field : block.fields) {
      const auto put = [&](const auto& value) {
        std::memcpy(start + field.offset, &value, sizeof value);
      };
      const uint64_t captured = block.word_at(field.offset);
      if (field.kind == Field::Kind::Identifier) {
        put(identifiers(Identifier::at(&block.bytes[field.offset])));
      } else if (field.kind == Field::Kind::Block) {
        put(address_of(field.block) + captured - blocks[field.block].address);
      } else {
        put(translated(field.kind, captured, objects));
      }
    }
  }
  buffer_->Unmap(0, nullptr);
}

uint64_t TranslatedBlocks::address_of(uint32_t block) const {
  return block < offsets_.size() ? buffer_->GetGPUVirtualAddress() + offsets_[block] : 0;
}

bool can_translate(const std::vector<Block>& blocks, ReplayedObjects& objects) {
  return std::ranges::all_of(blocks, [&](const Block& block) {
    return std::ranges::all_of(block.fields, [&](const Field& field) {
      if (field.kind != Field::Kind::Address && field.kind != Field::Kind::Structure) return true;
      const uint64_t captured = block.word_at(field.offset);
      return captured == 0 || translated(field.kind, captured, objects) != 0;
    });
  });
}

}  // namespace fp
