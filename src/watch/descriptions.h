// Words what the executor does in the terms of model/stepping.h.
#pragma once

#include "cpu/draw.h"
#include "cpu/wave.h"
#include "model/stepping.h"

namespace fp::watch {

// How a value is meant, as far as the operations that make it tell.
ir::Number number_of(const ir::Module& module, ir::Value value);

// The operands that a store puts into memory.
std::span<const ir::Value> stored_by(const ir::Op& op);
// Which of a buffer's load's or store's words the touch is. 0 for other operations.
size_t part_of(const cpu::Wave& wave, const ir::Op& op, uint32_t lane, const cpu::Touch& touch);

CodePlace code_at(const ir::Module& module, uint32_t instruction);

// Empty if it is in no resource.
std::optional<Place> place_of(const cpu::Touch& touch);
Place place_in(const cpu::View& target, cpu::SamplePlace place);

MemoryUse use_for(const cpu::Wave& wave, ir::Value value, uint32_t lane, const cpu::Touch& touch);
// That of the bytes that a write leaves.
DXGI_FORMAT format_of(const cpu::Wave& wave, ir::Value value, uint32_t lane,
                      const cpu::Touch& touch);
// One texel of a view, or one word where there is no codec.
void read_words(const cpu::Codec* codec, ByteView bytes, MemoryUse& into, uint32_t in_block = 0);

// As "TEXCOORD1.y". Empty if none is there.
std::optional<NamedValue> name_at(const std::vector<ir::Element>& elements, uint32_t location);

// Of an operation that gives floats.
cpu::Mask lanes_with_nan(const cpu::Wave& wave, ir::Value value);
// Those where it has just made one from numbers.
cpu::Mask lanes_making_nan(const cpu::Wave& wave, ir::Value value);

// The fragment whose sample it is.
Invocation invocation_of(const cpu::SampleFate& fate);

}  // namespace fp::watch
