// Most calls of a list are draws that only read, and the bindings between them. A skim of the list
// says which of those a planner can leave out, and what they read. It rests on nothing that changes
// while the program runs, so it can be made on any thread, and serves each submission of the list.
#pragma once

#include "d3d12/interpret/interpreter.h"

namespace fp {

struct SlotReads {
  ObjectId heap{};
  DescriptorKind kind{};
  Use use;
  std::vector<Range> slots;  // Ascending, and apart.
};

struct AddressReads {
  Use use;
  std::vector<Range> ranges;  // By their starts. Each ends with its buffer, if not before.
};

// Nothing but bindings stands between them, the draw before them and the one behind.
struct SkippedDraws {
  uint32_t shown_with = 0;  // The number in the list of the draw behind them.
  uint32_t count = 0;
  std::vector<SlotReads> tables;
  std::vector<AddressReads> addresses;
};

struct Skim {
  // Calls that are left out, by their numbers in the list. The state that the others see is whole
  // but for what `only_binds` sets and no planner asks for, such as viewports.
  struct Jump {
    uint32_t from = 0;
    uint32_t calls = 0;
    size_t bytes = 0;
  };

  std::vector<Jump> jumps;
  std::vector<SkippedDraws> draws;
};

// Of `objects` it asks only for pipelines, signatures and descriptor heaps. `translator` is shown
// all that the calls name.
Skim skim_list(ByteView calls, Objects& objects, api::Translator& translator);

}  // namespace fp
