// The skim of one of the program's lists. While a capture runs it is made on another thread, as
// soon as the list is closed.
#pragma once

#include "d3d12/interpret/skim.h"
#include "d3d12/record/object.h"

namespace fp::record {

struct TapeSkim {
  Skim skim;
  // All that the calls name, with the heaps of their handles.
  std::vector<ObjectId> objects;
  std::vector<uint64_t> addresses;
  bool has_stray_handle = false;  // It lay in no heap.
  std::vector<ObjectPtr> kept;    // The skim points into them.
};

// Makes it, or waits for the thread that does. It lasts as long as the closed tape does.
const TapeSkim& skim_of(Object& device, const Tape& tape);
// Whether skim_of() has nothing left to do.
bool is_skimmed(const Tape& tape);

}  // namespace fp::record
