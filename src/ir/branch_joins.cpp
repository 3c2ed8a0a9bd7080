#include "ir/branch_joins.h"

#include <cstdint>
#include <ranges>
#include <utility>

// These are the immediate post-dominators, by the iteration of Cooper, Harvey and Kennedy.

namespace fp {
namespace {

// The nodes from which `last` can be reached, each after all that a search found through it.
std::vector<size_t> finishing_order(const std::vector<std::vector<size_t>>& previous, size_t last) {
  std::vector<size_t> order;
  std::vector<bool> seen(previous.size());
  std::vector<std::pair<size_t, size_t>> path{{last, 0}};
  while (!path.empty()) {
    auto& [node, tried] = path.back();
    if (tried == previous[node].size()) {
      order.push_back(node);
      path.pop_back();
    } else if (const size_t other = previous[node][tried++]; !seen[other]) {
      seen[other] = true;
      path.emplace_back(other, 0);
    }
  }
  return order;
}

}  // namespace

std::vector<size_t> branch_joins(const std::vector<std::vector<size_t>>& next) {
  constexpr size_t kNotYet = SIZE_MAX;
  const size_t end = next.size();
  std::vector<std::vector<size_t>> previous(end + 1);
  for (size_t node = 0; node < end; ++node) {
    if (next[node].empty()) previous[end].push_back(node);
    for (const size_t successor : next[node]) previous[successor].push_back(node);
  }
  const std::vector<size_t> order = finishing_order(previous, end);
  std::vector<size_t> rank(end + 1);
  for (size_t i = 0; i < order.size(); ++i) rank[order[i]] = i;

  std::vector<size_t> joins(end + 1, kNotYet);
  joins[end] = end;
  const auto common = [&](size_t a, size_t b) {
    while (a != b) rank[a] < rank[b] ? a = joins[a] : b = joins[b];
    return a;
  };
  for (bool changed = true; std::exchange(changed, false);) {
    for (const size_t node : order | std::views::reverse | std::views::drop(1)) {
      size_t join = next[node].empty() ? end : kNotYet;
      for (const size_t successor : next[node]) {
        if (joins[successor] != kNotYet)
          join = join == kNotYet ? successor : common(join, successor);
      }
      changed |= std::exchange(joins[node], join) != join;
    }
  }
  joins.pop_back();
  for (size_t& join : joins) {
    if (join == kNotYet) join = end;
  }
  return joins;
}

}  // namespace fp
