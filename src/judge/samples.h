// The elements of a checkpoint that are being judged, with each state that they can be in as a pass
// goes on.
#pragma once

#include "judge/ledger.h"

namespace fp::judge {

struct Possible {
  TexelRanks value;
  // Empty while it is what memory has.
  std::optional<Ranks> depth, stencil;
  bool has_own_depth = false;  // A draw of this pass wrote it.
  Doubt doubt{};               // Whether the API allows this state is not known.

  bool operator==(const Possible&) const = default;
};

struct Sample {
  // Adds one unless it is there. Past the limit, it widens another.
  void admit(const Possible& state);
  void note_author(const Author& last);

  uint64_t element = 0;
  const Layout* layout = nullptr;
  std::vector<Possible> states;  // Empty while it is what memory has.
  Doubt incomplete{};            // There may be more.
  Author author;
  // In memory, once a draw has tested them.
  const uint8_t* depth = nullptr;
  const uint8_t* stencil = nullptr;
};

class Samples {
 public:
  // `memory` is where the CPU keeps the checkpoint's bytes.
  Samples(ByteView memory, uint32_t element_bytes, std::span<const uint64_t> elements);

  // Null if it is not being judged.
  Sample* at(const uint8_t* texel) {
    const auto offset =
        reinterpret_cast<uintptr_t>(texel) - reinterpret_cast<uintptr_t>(memory.data());
    const uint32_t place = offset < memory.size() ? places_[offset / element_bytes] : 0;
    return place == 0 ? nullptr : &all[place - 1];
  }
  const uint8_t* texel_of(const Sample& sample) const {
    return &memory[sample.element * element_bytes];
  }
  void settle(Ledger& ledger) const;

  const ByteView memory;
  const uint32_t element_bytes;
  std::vector<Sample> all;
  Doubt incomplete{};  // For all of them.

 private:
  std::vector<uint32_t> places_;  // By element, from 1.
};

}  // namespace fp::judge
