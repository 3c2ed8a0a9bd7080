// Copies bytes and boxes of texels, and resolves samples.
#pragma once

#include "cpu/transfers.h"
#include "redo/memory.h"

namespace fp::redo {

// Is shown each run of bytes that a transfer writes, with the place of the first that it reads.
using CopyTaker = std::function<void(ByteView to, const Place& from)>;

// One side of a copy: a subresource, or rows in a buffer, whose level has no storage.
struct CopySide {
  cpu::Grid blocks() const;
  uint64_t offset(cpu::Grid block, uint32_t sample) const;

  ObjectId resource = ObjectId::None;
  cpu::Level level;
  uint64_t size = 0;
  uint32_t samples = 1;
  PlaneLayout layout;
  uint64_t first = 0;  // Within a buffer.
};

CopySide texture_side(Memory& memory, ObjectId texture, uint32_t subresource);

// Between buffers. The source has at least as many bytes.
void copy_bytes(Memory& memory, const Region& from, const Region& to, const CopyTaker& take);

// In blocks. What lies outside either side is left out.
void copy_box(const CopySide& from, cpu::Grid first, cpu::Grid count, const CopySide& to,
              cpu::Grid at, const CopyTaker& take);

// From `area` of the source's first level to the target's, where it starts at `at`.
void resolve_area(const cpu::View& from, cpu::Rect area, const cpu::View& to,
                  std::array<uint32_t, 2> at, cpu::Resolving how, const CopyTaker& take);

// Its texels through a codec that is not compressed.
cpu::View view_of(const CopySide& texture, const cpu::Codec& codec);

}  // namespace fp::redo
