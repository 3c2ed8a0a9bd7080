#include "d3d12/replay/prior_reads.h"

#include <algorithm>
#include <iterator>

namespace fp {
namespace {

// Above the id of any stored checkpoint, and below those that a reading or a cut adds.
constexpr uint64_t kFirstPriorRead = uint64_t{1} << 61;

// Each goes behind the copies that follow the same call, and so behind a split there.
void insert_reads(std::vector<Copy> reads, Plan& plan) {
  std::ranges::stable_sort(reads, {}, &Copy::after);
  for (Split& split : plan.splits)
    split.copy += std::ranges::lower_bound(reads, split.after, {}, &Copy::after) - reads.begin();
  std::vector<Copy> all;
  std::ranges::merge(plan.copies, reads, std::back_inserter(all), {}, &Copy::after, &Copy::after);
  plan.copies = std::move(all);
}

}  // namespace

std::optional<uint64_t> PriorReads::checkpoint_of(uint64_t copy) const {
  const uint64_t index = copy - kFirstPriorRead;
  return index < added_.size() ? std::optional(added_[index]) : std::nullopt;
}

std::optional<Step> PriorReads::next() {
  std::optional<Step> step = source_.next();
  if (!step || step->kind != steps::Kind::Submission) return step;
  auto submission = unpacked<steps::Submission>(step->bytes);
  Plan& plan = submission.plan;
  std::vector<Copy> reads;
  for (Copy copy : plan.copies) {
    if (!is_checkpoint(copy.kind) || copy.pass > plan.passes.size() || !is_wanted_(copy.id))
      continue;
    const uint32_t first_call = copy.pass > 0 ? plan.passes[copy.pass - 1].first : copy.after;
    if (first_call == 0) continue;
    copy.after = first_call - 1;
    added_.push_back(std::exchange(copy.id, kFirstPriorRead + added_.size()));
    reads.push_back(copy);
  }
  if (reads.empty()) return step;
  insert_reads(std::move(reads), plan);
  return step_of(submission, std::move(step->events));
}

}  // namespace fp
