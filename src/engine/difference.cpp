#include "engine/difference.h"

#include <algorithm>

namespace fp {

Difference find_difference(ByteView captured, ByteView replayed, Grid grid) {
  Difference found{.total = grid.width * grid.height * grid.depth * grid.samples};
  const uint64_t size = captured.size() / found.total;
  for (uint64_t index = 0; index < found.total; ++index) {
    const ByteView ours = captured.subspan(index * size, size);
    const ByteView theirs = replayed.subspan(index * size, size);
    if (std::ranges::equal(ours, theirs)) continue;
    const uint64_t x = index % grid.width;
    const uint64_t y = index / grid.width % grid.height;
    if (found.count++ == 0) {
      const uint64_t layer = index / grid.width / grid.height;
      found.first = {x, y, layer % grid.depth, layer / grid.depth};
      found.least = found.most = {x, y};
      found.captured.assign(ours.begin(), ours.end());
      found.replayed.assign(theirs.begin(), theirs.end());
    }
    found.least = {std::min(found.least[0], x), std::min(found.least[1], y)};
    found.most = {std::max(found.most[0], x), std::max(found.most[1], y)};
  }
  return found;
}

}  // namespace fp
