// Decides whether the order of threads explains why two versions of a checkpoint differ.
#pragma once

#include <compare>
#include <optional>
#include <string_view>

#include "base/bytes.h"
#include "base/hash.h"
#include "model/judging.h"

namespace fp {

// The first four run from the best to the worst. Only --judge gives the last three.
enum class Verdict : uint8_t {
  Identical,
  OrderDependent,
  Unexplained,
  Differs,
  Missing,
  Allowed,
  Undecided,
  Wrong
};

// As in JSON, such as order_dependent.
std::string_view verdict_name(Verdict verdict);

// Bytes of a checkpoint that an atomic's result can reach.
struct ReachedBytes {
  uint64_t first = 0;
  uint64_t end = 0;
  uint64_t record_bytes = 0;  // 0 if it is not known, so that no order can be shown.
  bool raw = false;           // Its records may start at any word, as they do behind a header.

  auto operator<=>(const ReachedBytes&) const = default;
};

struct Judgement {
  Verdict verdict = Verdict::Identical;
  std::string_view reason;  // Empty where there is no more to say.
};

// Both have the same size. `left_unchanged` tells whether a replay that should have changed the
// bytes left them as it found them, and is empty if what it found is not known.
Judgement judge_difference(ByteView expected, ByteView actual,
                           std::span<const ReachedBytes> reached,
                           std::optional<bool> left_unchanged);

// What becomes of a difference once its values were held to their bounds.
Verdict verdict_after(const Ruling& ruling, Verdict before, bool left_unchanged);

}  // namespace fp
