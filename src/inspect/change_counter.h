// Counts the changes between two draws, as comparing their facts would. It makes the facts only of
// the parts that differ, and those of each pair of parts once.
#pragma once

#include <unordered_map>

#include "inspect/draw_digests.h"

namespace fp {

class ChangeCounter {
 public:
  ChangeCounter(const FrameFile& a, const FrameFile& b) : a_(a), b_(b) {}

  // Empty where only their whole facts can tell.
  std::optional<uint64_t> changes(uint64_t event_a, uint64_t event_b);

 private:
  using Draw = DrawDigests::Draw;
  using Binding = DrawDigests::Binding;

  uint64_t once(Hash a, Hash b, const std::function<uint64_t()>& count);
  uint64_t in_state(const Binding& a, const Binding& b);
  uint64_t in_constants(const Constants& a, const Constants& b);

  DrawDigests a_, b_;
  std::vector<const Binding*> bound_a_, bound_b_;
  std::unordered_map<Hash, uint64_t> counted_;
};

}  // namespace fp
