// Runs one work, and tells who in it writes some places.
#pragma once

#include "redo/bench.h"

namespace fp::redo {

struct Writer {
  std::optional<Invocation> thread;  // Empty for a clear, a copy or stream output.
  bool is_fragment = false;          // It was merged into a target.
  bool is_atomic = false;
  MemoryUse written;
  DXGI_FORMAT format = DXGI_FORMAT_UNKNOWN;
  std::vector<MemoryUse> sources;  // Of a copy or a resolve.
};

using WriterTaker = std::function<void(size_t place, const Writer&)>;

// The places are bytes of the bench's memory. A draw whose shaders write nothing is run only within
// the window.
void find_writers(Bench& bench, size_t work, const std::vector<ByteView>& places, cpu::Rect window,
                  const WriterTaker& take);

// With no slot, the depth.
bool writes_target(const cpu::Draw& draw, std::optional<size_t> slot);
// What is at the place now. `view` is the format that a texture's is read through, if one is known.
Witness witness_at(Bench& bench, const Place& place, DXGI_FORMAT view = DXGI_FORMAT_UNKNOWN);
Witness target_witness(const cpu::View& target, cpu::SamplePlace place);

// Of a dispatch, only the thread's group will run. Those before it are run now, if it can see what
// they do. Throws an Error if there is no such thread.
void keep_to_group(Work& work, std::array<uint32_t, 3> thread);

}  // namespace fp::redo
