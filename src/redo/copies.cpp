#include "redo/copies.h"

#include "base/error.h"

namespace fp::redo {
namespace {

void copy_run(std::span<uint8_t> to, const uint8_t* from, const Place& place,
              const CopyTaker& take) {
  if (take) take(to, place);
  std::memmove(to.data(), from, to.size());
}

}  // namespace

cpu::Grid CopySide::blocks() const {
  return {static_cast<uint32_t>(align_up(level.width, layout.block_width) / layout.block_width),
          static_cast<uint32_t>(align_up(level.height, layout.block_height) / layout.block_height),
          level.depth};
}

uint64_t CopySide::offset(cpu::Grid block, uint32_t sample) const {
  return sample * level.sample_bytes + block[2] * level.slice_bytes + block[1] * level.row_bytes +
         uint64_t{block[0]} * layout.block_bytes;
}

CopySide texture_side(Memory& memory, ObjectId texture, uint32_t subresource) {
  const Subresource whole = memory.describe(Region{texture, subresource});
  const cpu::Level level = memory.level_of({texture, subresource, 0, whole.count()});
  return {.resource = texture,
          .level = level,
          .size = level.storage->size(),
          .samples = std::max(whole.shape.samples, 1U),
          .layout = whole.layout};
}

void copy_bytes(Memory& memory, const Region& from, const Region& to, const CopyTaker& take) {
  copy_run(memory.bytes_of(to), memory.bytes_of(from).data(),
           {.resource = from.resource, .x = from.first}, take);
}

void copy_box(const CopySide& from, cpu::Grid first, cpu::Grid count, const CopySide& to,
              cpu::Grid at, const CopyTaker& take) {
  if (from.layout.block_bytes != to.layout.block_bytes || from.layout.block_bytes == 0)
    unknowable("the CPU lacks copies between texels of different sizes");
  for (size_t axis = 0; axis < count.size(); ++axis)
    count[axis] = std::max<int64_t>(
        std::min<int64_t>({count[axis], int64_t{from.blocks()[axis]} - first[axis],
                           int64_t{to.blocks()[axis]} - at[axis]}),
        0);
  const uint64_t size = uint64_t{count[0]} * from.layout.block_bytes;
  for (uint64_t row = 0;
       size > 0 && row < uint64_t{count[1]} * count[2] * std::min(from.samples, to.samples);
       ++row) {
    const auto [y, z, sample] = cpu::cell_at({count[1], count[2], 0}, row);
    const uint64_t source = from.offset({first[0], first[1] + y, first[2] + z}, sample),
                   target = to.offset({at[0], at[1] + y, at[2] + z}, sample);
    if (source > from.size || size > from.size - source || target > to.size ||
        size > to.size - target)
      continue;
    const Place place = from.level.storage
                            ? Place{.resource = from.resource,
                                    .subresource = from.level.subresource,
                                    .x = uint64_t{first[0]} * from.layout.block_width,
                                    .y = (first[1] + y) * from.layout.block_height,
                                    .slice = first[2] + z,
                                    .sample = sample}
                            : Place{.resource = from.resource, .x = from.first + source};
    copy_run({to.level.bytes + target, size}, from.level.bytes + source, place, take);
  }
  if (to.level.storage)
    to.level.storage->is_foreign |= !from.level.storage || from.level.storage->is_foreign;
}

void resolve_area(const cpu::View& from, cpu::Rect area, const cpu::View& to,
                  std::array<uint32_t, 2> at, cpu::Resolving how, const CopyTaker& take) {
  const cpu::Level &source = from.levels[0], &level = to.levels[0];
  const auto [x, y] = at;
  area = area & cpu::rect_of(source);
  if (area.empty()) return;
  for (uint32_t row = 0; take && x < level.width && std::cmp_less(row, area.bottom - area.top) &&
                         uint64_t{y} + row < level.height;
       ++row) {
    const ByteView bytes(
        level.at(x, y + row, 0, 0, to.codec->bytes),
        size_t{std::min<uint32_t>(area.right - area.left, level.width - x)} * to.codec->bytes);
    for (uint32_t sample = 0; sample < from.samples; ++sample)
      take(bytes, {.resource = from.resource,
                   .subresource = source.subresource,
                   .x = static_cast<uint64_t>(area.left),
                   .y = area.top + row,
                   .sample = sample});
  }
  cpu::resolve(from, area, to, x, y, how);
  level.storage->is_foreign |= source.storage->is_foreign;
}

cpu::View view_of(const CopySide& texture, const cpu::Codec& codec) {
  return {.resource = texture.resource,
          .codec = &codec,
          .levels = {texture.level},
          .mips = 1,
          .layers = 1,
          .samples = texture.samples};
}

}  // namespace fp::redo
