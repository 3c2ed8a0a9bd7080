// Lists the slots of descriptor heaps, and of the arrays that a draw binds.
#pragma once

#include "inspect/json_rows.h"

namespace fp {

constexpr uint64_t kMostListedSlots = 100000;

struct SlotPage {
  uint64_t first = 0;    // A slot of the heap, or an index of the array.
  uint64_t count = 100;  // Of those that the capture holds.
};

// The rows of `descriptor_heaps`, each with its "name" and how many slots were "captured".
Json heaps_json(const FrameFile& file);

// {"heap": 7, "total": 90, "slots": [a row of the view `descriptors`, plus "resource_name"]}
// With no event, as the capture ends.
Json heap_slots_json(const FrameFile& file, uint64_t heap, std::optional<uint64_t> event,
                     SlotPage page);

// The same for one of a draw's `bindings` that is an array. Each slot also has the "index" by which
// the shader finds it.
Json array_slots_json(const FrameFile& file, uint64_t event, const Json& binding, SlotPage page);

// By its name or its place, as "ps t0 space1". Throws an Error that lists the draw's arrays.
const Json& array_named(const Json& draw, const std::string& word);

}  // namespace fp
