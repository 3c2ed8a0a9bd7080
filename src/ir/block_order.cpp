#include "ir/block_order.h"

#include <algorithm>

#include "base/error.h"
#include "ir/branch_joins.h"

namespace fp::ir {
namespace {

using Edges = std::vector<std::vector<uint32_t>>;

// For each node, the heads of the loops around it, outermost first, and then itself.
Edges loop_paths(const Edges& previous) {
  Edges paths(previous.size());
  for (uint32_t head = 0; head < previous.size(); ++head) {
    for (std::vector<uint32_t> open = previous[head]; !open.empty();) {
      const uint32_t node = open.back();
      open.pop_back();
      if (node <= head || (!paths[node].empty() && paths[node].back() == head)) continue;
      if (paths[node].size() == kDeepestNesting)
        bad_input("its loops nest more than {} deep", kDeepestNesting);
      paths[node].push_back(head);
      open.insert(open.end(), previous[node].begin(), previous[node].end());
    }
    paths[head].push_back(head);
  }
  return paths;
}

}  // namespace

std::vector<uint32_t> forward_order(const Edges& next) {
  std::vector<uint32_t> order;
  std::vector<bool> seen(next.size());
  seen.at(0) = true;
  for (std::vector<std::pair<uint32_t, size_t>> path{{0, next[0].size()}}; !path.empty();) {
    auto& [node, left] = path.back();
    if (left == 0) {
      order.push_back(node);
      path.pop_back();
    } else if (const uint32_t other = next[node][--left]; !seen[other]) {
      seen[other] = true;
      path.emplace_back(other, next[other].size());
    }
  }
  std::ranges::reverse(order);
  return order;
}

OrderedBlocks order_blocks(std::vector<Block> blocks) {
  Edges next;
  for (const Block& block : blocks) next.push_back(block.next);
  const std::vector<uint32_t> forward = forward_order(next);
  std::vector<uint32_t> places(blocks.size());
  for (uint32_t rank = 0; rank < forward.size(); ++rank) places[forward[rank]] = rank;
  Edges previous(forward.size());
  for (const uint32_t block : forward) {
    for (const uint32_t to : next[block]) previous[places[to]].push_back(places[block]);
  }

  Edges paths = loop_paths(previous);
  std::ranges::sort(paths);
  OrderedBlocks result;
  std::vector<uint32_t> ends(forward.size());
  for (uint32_t place = 0; place < paths.size(); ++place) {
    places[result.origins.emplace_back(forward[paths[place].back()])] = place;
    for (const uint32_t head : paths[place]) ends[head] = place;
  }
  std::vector<Block>& ordered = result.function.blocks;
  for (const uint32_t origin : result.origins) ordered.push_back(std::move(blocks[origin]));
  for (uint32_t place = 0; place < ordered.size(); ++place) {
    for (uint32_t& to : ordered[place].next) {
      to = places[to];
      ordered[to].previous.push_back(place);
      if (to <= place) ordered[std::max(place, ends[paths[to].back()])].repeats.push_back(to);
    }
  }
  for (Block& block : ordered) {
    std::ranges::sort(block.repeats, std::greater());
    block.repeats.erase(std::ranges::unique(block.repeats).begin(), block.repeats.end());
  }
  return result;
}

std::vector<size_t> joins_of(const Function& function) {
  std::vector<std::vector<size_t>> next;
  for (const Block& block : function.blocks)
    next.emplace_back(block.next.begin(), block.next.end());
  return branch_joins(next);
}

}  // namespace fp::ir
