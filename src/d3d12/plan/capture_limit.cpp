#include "d3d12/plan/capture_limit.h"

namespace fp {

uint64_t cost_in_capture(const Copy& copy) {
  constexpr uint64_t kLeastCost = 4096;
  // One that the CPU reads takes no readback memory, and is of a buffer.
  return std::max(copy.staging == 0 ? copy.region.count : copy.staging, kLeastCost);
}

void keep_within(uint64_t& room, Plan& plan) {
  std::optional<uint32_t> first_left_out;
  std::erase_if(plan.copies, [&](const Copy& copy) {
    if (!is_checkpoint(copy.kind)) return false;
    const bool fits = cost_in_capture(copy) <= room;
    room = fits ? room - cost_in_capture(copy) : 0;
    if (!fits && !first_left_out) first_left_out = copy.after;
    return !fits;
  });
  if (!first_left_out) return;
  plan.gaps.push_back({GapKind::CaptureLimit, *first_left_out, ObjectId::None,
                       "the capture has reached its limit, so no more checkpoints are taken"});
}

}  // namespace fp
