#include "redo/used_parts.h"

namespace fp::redo {

void UsedParts::add(const Use& use) {
  Parts& parts = parts_[use.resource];
  parts.is_buffer = use.is_buffer;
  if (use.is_idle) return parts.idle.add(use.range);
  if (use.writes && use.replaces) {
    parts.replaced.add(use.range);
  } else {
    for (const Range rest : parts.replaced.missing(use.range)) parts.read.add(rest);
  }
  if (use.writes) parts.written.add(use.range);
  if (use.is_sampled) parts.sampled.add(use.range);
  if (use.is_drawn) parts.drawn.add(use.range);
}

std::vector<Region> UsedParts::Parts::regions(ObjectId id, Range range,
                                              const WholeSubresource& whole) const {
  if (is_buffer) return {{id, 0, range.first, range.end - range.first}};
  std::vector<Region> all;
  for (uint64_t index = range.first; index < range.end; ++index) all.push_back(whole(id, index));
  return all;
}

std::vector<StretchInput> UsedParts::inputs(const WholeSubresource& whole) const {
  std::vector<StretchInput> all;
  for (const auto& [id, parts] : parts_) {
    RangeSet idle = parts.idle;
    for (const Range range : parts.read.ranges()) {
      idle.remove(range);
      for (const Region& region : parts.regions(id, range, whole)) {
        const Range own =
            parts.is_buffer ? range : Range{region.subresource, region.subresource + 1};
        all.push_back({.region = region, .written = parts.written.overlaps(own)});
      }
    }
    for (const Range range : idle.ranges()) {
      for (const Region& region : parts.regions(id, range, whole))
        all.push_back({.region = region, .idle = true});
    }
  }
  return all;
}

std::vector<Region> UsedParts::written(const WholeSubresource& whole) const {
  std::vector<Region> all;
  for (const auto& [id, parts] : parts_) {
    for (const Range range : parts.written.ranges())
      std::ranges::copy(parts.regions(id, range, whole), std::back_inserter(all));
  }
  return all;
}

bool UsedParts::reads_its_targets() const {
  return std::ranges::any_of(parts_ | std::views::values, [](const Parts& parts) {
    return std::ranges::any_of(parts.drawn.ranges(),
                               [&](Range range) { return parts.sampled.overlaps(range); });
  });
}

}  // namespace fp::redo
