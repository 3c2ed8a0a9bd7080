#include "engine/judgement.h"

#include <algorithm>
#include <cstring>
#include <numeric>

namespace fp {
namespace {

template <class Byte>
std::span<Byte> reached_part(std::span<Byte> bytes, const ReachedBytes& range) {
  const uint64_t end = std::min<uint64_t>(range.end, bytes.size());
  const uint64_t first = std::min(range.first, end);
  return bytes.subspan(first, end - first);
}

// The records start at `first`. What lies before them, and what is too short for one, must be
// equal.
bool has_same_records(ByteView a, ByteView b, uint64_t first, uint64_t size) {
  if (first > a.size()) return false;
  const uint64_t end = a.size() - (a.size() - first) % size;
  if (!std::ranges::equal(a.first(first), b.first(first)) ||
      !std::ranges::equal(a.subspan(end), b.subspan(end))) {
    return false;
  }
  std::vector<const uint8_t*> of_a;
  std::vector<const uint8_t*> of_b;
  for (uint64_t at = first; at < end; at += size) {
    if (std::memcmp(&a[at], &b[at], size) == 0) continue;
    of_a.push_back(&a[at]);
    of_b.push_back(&b[at]);
  }
  const auto is_less = [&](auto* x, auto* y) { return std::memcmp(x, y, size) < 0; };
  std::ranges::sort(of_a, is_less);
  std::ranges::sort(of_b, is_less);
  return std::ranges::equal(of_a, of_b,
                            [&](auto* x, auto* y) { return std::memcmp(x, y, size) == 0; });
}

bool is_reordered(ByteView a, ByteView b, const ReachedBytes& range) {
  const uint64_t size = range.record_bytes;
  const uint64_t step = range.raw ? std::gcd(size, sizeof(uint32_t)) : size;
  for (uint64_t first = 0; first < size; first += step) {
    if (has_same_records(a, b, first, size)) return true;
  }
  return false;
}

// Whether they are equal once each range that `is_excused` has been made so.
bool differs_only_in(ByteView expected, ByteView actual, std::span<const ReachedBytes> reached,
                     auto is_excused) {
  Bytes rest(actual.begin(), actual.end());
  for (const ReachedBytes& range : reached) {
    const ByteView wanted = reached_part(expected, range);
    const std::span<uint8_t> found = reached_part(std::span(rest), range);
    if (is_excused(wanted, found, range)) std::ranges::copy(wanted, found.begin());
  }
  return std::ranges::equal(expected, rest);
}

}  // namespace

std::string_view verdict_name(Verdict verdict) {
  switch (verdict) {
    case Verdict::Identical: return "identical";
    case Verdict::OrderDependent: return "order_dependent";
    case Verdict::Unexplained: return "unexplained";
    case Verdict::Differs: return "differs";
    case Verdict::Allowed: return "allowed";
    case Verdict::Undecided: return "undecided";
    case Verdict::Wrong: return "wrong";
    case Verdict::Missing: break;
  }
  return "missing";
}

Judgement judge_difference(ByteView expected, ByteView actual,
                           std::span<const ReachedBytes> reached,
                           std::optional<bool> left_unchanged) {
  if (std::ranges::equal(expected, actual)) return {};
  // This comes first, since an earlier frame may have left the same records in another order.
  if (left_unchanged == true) return {Verdict::Differs, "the replay left it unchanged"};
  if (reached.empty()) return {Verdict::Differs};
  if (!differs_only_in(expected, actual, reached, [](auto&&...) { return true; }))
    return {Verdict::Differs, "no atomic's result can reach some of them"};
  if (!differs_only_in(expected, actual, reached, is_reordered)) {
    return {
        Verdict::Unexplained,
        "an atomic's result can reach them, but they are not the same records in another order"};
  }
  if (!left_unchanged.has_value()) {
    return {Verdict::Unexplained,
            "the same records in another order, but they may have been there before"};
  }
  return {Verdict::OrderDependent, "the same records in another order"};
}

Verdict verdict_after(const Ruling& ruling, Verdict before, bool left_unchanged) {
  if (ruling.worst) return Verdict::Wrong;
  // An earlier frame may have left the same records in another order.
  if (left_unchanged && (ruling.is_reordered || !ruling.is_allowed())) return before;
  if (ruling.is_allowed()) return Verdict::Allowed;
  return before == Verdict::OrderDependent ? before : Verdict::Undecided;
}

}  // namespace fp
