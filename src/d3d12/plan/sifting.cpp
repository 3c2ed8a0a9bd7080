#include "d3d12/plan/sifting.h"

namespace fp {

std::vector<uint32_t> sift_places(std::span<const Copy> sifted) {
  // Each comparison makes the CPU wait for the GPU.
  constexpr uint64_t kComparedAtOnce = 64 * kMiB;
  std::vector<uint32_t> places;
  uint64_t bytes = 0;
  for (size_t i = 0; i < sifted.size(); ++i) {
    bytes += sifted_bytes(sifted[i]);
    const bool is_last = i + 1 == sifted.size();
    if (is_last || (bytes >= kComparedAtOnce && sifted[i + 1].after != sifted[i].after)) {
      places.push_back(sifted[i].after);
      bytes = 0;
    }
  }
  return places;
}

Copy SiftFinding::checkpoint() const {
  Copy copy = sifted;
  copy.region.first = changed.first;
  copy.region.count = changed.end - changed.first;
  // Only a buffer is ever narrowed.
  if (copy.region != sifted.region)
    copy.staging = align_up(copy.region.count, D3D12_TEXTURE_DATA_PLACEMENT_ALIGNMENT);
  return copy;
}

Plan with_findings(Plan plan, std::span<const SiftFinding> findings) {
  std::vector<Copy> added;
  for (const SiftFinding& each : findings) {
    const Region& whole = each.sifted.region;
    const auto note_unchanged = [&](uint64_t first, uint64_t end) {
      if (first < end)
        plan.unchanged.push_back(
            {each.sifted.after, {whole.resource, whole.subresource, first, end - first}});
    };
    if (!each.changed.empty()) added.push_back(each.checkpoint());
    note_unchanged(whole.first, each.changed.first);
    note_unchanged(std::max(whole.first, each.changed.end), whole.first + whole.count);
  }
  for (Split& split : plan.splits)
    split.copy += std::ranges::upper_bound(added, split.after, {}, &Copy::after) - added.begin();
  std::vector<Copy> all;
  std::ranges::merge(added, plan.copies, std::back_inserter(all), {}, &Copy::after, &Copy::after);
  plan.copies = std::move(all);
  plan.sifted.clear();
  return plan;
}

}  // namespace fp
