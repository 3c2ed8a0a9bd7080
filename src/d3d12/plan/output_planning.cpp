#include "d3d12/plan/output_planning.h"

#include "d3d12/api/calls.h"
#include "d3d12/interpret/feedback.h"
#include "d3d12/interpret/subresources.h"
#include "d3d12/plan/copies.h"
#include "d3d12/plan/sifting.h"

namespace fp {
namespace {

// So much of a submission's loose outputs is taken call by call.
constexpr uint64_t kMostLooseBytes = 2048 * kMiB;
// A call whose loose outputs have no more than this starts no run.
constexpr uint64_t kSmallOutputs = kMiB;
// Sifting starts once a submission's loose outputs come to this much.
constexpr uint64_t kUnsiftedBytes = 64 * kMiB;
// For one call. The GPU needs twice as much memory.
constexpr uint64_t kMostSiftedBytes = 256 * kMiB;
// The barriers around a sifted copy cost about as much as copying this.
constexpr uint64_t kLeastSiftingCost = 64 * 1024;
// Up to so many outputs of a call each have the checkpoint of their own view.
constexpr size_t kFewOutputs = 1024;

uint64_t sifting_cost(const Copy& copy) { return std::max(sifted_bytes(copy), kLeastSiftingCost); }

// A buffer is then taken in pieces, and an image whole. A reserved resource may be far larger than
// all the memory behind it.
bool may_pass_the_limit(const ResourceInfo& resource, const Copy& copy,
                        const PlanRequest& request) {
  return request.shares_outputs && !request.settings.output_limit_is_given && !resource.reserved &&
         (is_buffer(resource.desc) || copy.staging <= request.settings.budget / 2);
}

// `next` starts no sooner than `copy`. If they are read alike and leave no hole, `copy` gets both.
bool join(Copy& copy, const Copy& next, const D3D12_RESOURCE_DESC& desc, uint64_t most) {
  const auto traits = [](const Copy& one) {
    return std::tuple(one.region.resource, one.format, one.inferred, one.order_dependent);
  };
  Region& region = copy.region;
  const uint64_t both =
      std::max(region.count, next.region.first + next.region.count - region.first);
  if (!is_buffer(desc) || traits(copy) != traits(next) ||
      next.region.first > region.first + region.count || both > most)
    return false;
  region.count = both;
  copy.staging = staging_bytes(desc, region);
  return true;
}

std::array<ObjectId, 2> named_by(const Transition& barrier) { return {barrier.resource}; }
std::array<ObjectId, 2> named_by(const Aliasing& barrier) {
  return {barrier.before, barrier.after};
}
std::array<ObjectId, 2> named_by(const D3D12_TEXTURE_BARRIER& barrier) {
  return {barrier.LayoutBefore == barrier.LayoutAfter ? ObjectId::None
                                                      : api::id_of(barrier.pResource)};
}
std::array<ObjectId, 2> named_by(const D3D12_BUFFER_BARRIER& barrier) {
  return {barrier.AccessBefore == barrier.AccessAfter ? ObjectId::None
                                                      : api::id_of(barrier.pResource)};
}
// These stand between any two dispatches.
std::array<ObjectId, 2> named_by(const UavBarrier&) { return {}; }
std::array<ObjectId, 2> named_by(const GlobalBarrier&) { return {}; }

}  // namespace

std::map<Region, OutputPlanning::Output> OutputPlanning::outputs_of(
    const std::vector<Access>& accesses) {
  // Two shaders, or two slots, may reach one region.
  std::map<Region, Output> outputs;
  for (const Access& access : accesses) {
    if (!access.use.writes || access.is_structure()) continue;
    if (is_feedback_map(access.resource->info.desc)) {
      at_.note_incomparable(access, kFeedbackBytes);
      continue;
    }
    if (!at_.is_chosen(CopyKind::Output, access)) continue;
    const auto copy = copy_of_output(access, at_.request.queue_type);
    if (!copy) continue;
    const bool loose = at_.request.shares_outputs && access.use.shader &&
                       (access.by_address || access.use.certainty != Certainty::Declared ||
                        !at_.within_limit(access, *copy));
    Output& merged = outputs.try_emplace(access.region, &access, *copy, loose).first->second;
    merged.loose &= loose;
    if (merged.copy && *copy) {
      merged.copy->inferred &= (*copy)->inferred;
      merged.copy->order_dependent |= (*copy)->order_dependent;
    }
  }
  if (outputs.size() <= kFewOutputs) return outputs;
  // A heap may hold a million views of one buffer.
  for (auto last = outputs.begin(), next = std::next(last); next != outputs.end();) {
    Output& first = last->second;
    const Output& second = next->second;
    if (first.copy && second.copy && first.loose == second.loose && first.copy->inferred &&
        join(*first.copy, *second.copy, first.access->resource->info.desc,
             at_.request.settings.output_limit)) {
      next = outputs.erase(next);
    } else {
      last = next++;
    }
  }
  return outputs;
}

// Another order of threads can change other bytes, so a replay could not be held to those alone.
bool OutputPlanning::Output::can_be_sifted() const {
  return loose && copy && !copy->order_dependent &&
         access->resource->info.desc.SampleDesc.Count == 1;
}

bool OutputPlanning::affords_sifting(const std::map<Region, Output>& outputs) const {
  uint64_t bytes = 0;
  uint64_t cost = 0;
  for (const auto& [region, each] : outputs) {
    bytes += each.can_be_sifted() ? sifted_bytes(*each.copy) : 0;
    cost += each.can_be_sifted() ? sifting_cost(*each.copy) : 0;
  }
  const CaptureSettings& settings = at_.request.settings;
  return at_.request.sifts && bytes > kLeastSiftingCost && loose_bytes_ + bytes > kUnsiftedBytes &&
         bytes <= std::min(kMostSiftedBytes, settings.budget / 4) &&
         sifting_cost_ + cost <= settings.sift_limit;
}

void OutputPlanning::want(const std::vector<Access>& accesses, bool may_split) {
  const std::map<Region, Output> outputs = outputs_of(accesses);
  uint64_t bytes = 0;
  for (const auto& [region, each] : outputs)
    bytes += each.loose && each.copy ? each.copy->staging : 0;
  const bool too_much = bytes > kSmallOutputs && loose_bytes_ + bytes > kMostLooseBytes;
  const bool sifts = may_split && affords_sifting(outputs);

  for (const auto& [region, each] : outputs) {
    const Place place{region.resource, region.subresource};
    const std::expected<Copy, Gap> limited = at_.within_limit(*each.access, each.copy);
    const bool is_large = !limited && each.copy &&
                          may_pass_the_limit(each.access->resource->info, *each.copy, at_.request);
    const auto run = runs_.find(place);
    const bool shares_already = run != runs_.end() && !run->second.sifts;
    const bool sifted = sifts && each.can_be_sifted() && !shares_already;
    if (is_large || (each.loose && limited && (sifted || too_much || shares_already))) {
      add_to_run(*each.copy, sifted);
      if (!each.loose) end_runs(place, place);
      continue;
    }
    end_runs(place, place);
    if (each.loose && limited) loose_bytes_ += limited->staging;
    at_.wanted.add(limited, at_.number);
  }
}

void OutputPlanning::add_to_run(Copy copy, bool sifted) {
  copy.after = at_.number;
  at_.wanted.choose_way_back(copy);
  const Region& region = copy.region;
  Run& run = runs_.try_emplace({region.resource, region.subresource}, copy).first->second;
  run.sifts = sifted;
  if (sifted) {
    run.sifted.push_back(copy);
    sifting_cost_ += sifting_cost(copy);
  }
  run.parts.add({region.first, region.first + region.count});
  copy.deferred = run.latest.deferred || run.latest.after != copy.after;
  copy.inferred &= run.latest.inferred;
  copy.order_dependent |= run.latest.order_dependent;
  run.latest = copy;
}

void OutputPlanning::see(const Action& action) {
  if (runs_.empty()) return;
  if (action.kind == ActionKind::BeginPass || action.kind == ActionKind::EndPass) return end_runs();
  for (const Access& access : action.named.all()) end_runs_of(access.region.resource);
  for (const AnyBarrier& each : action.barriers) {
    for (const ObjectId id : std::visit([](const auto& one) { return named_by(one); }, each))
      end_runs_of(id);
  }
}

void OutputPlanning::end_runs() { end_runs({}, {ObjectId{UINT64_MAX}, UINT32_MAX}); }

void OutputPlanning::end_runs(Place first, Place last) {
  for (auto each = runs_.lower_bound(first); each != runs_.end() && each->first <= last;
       each = runs_.erase(each)) {
    Copy& copy = each->second.latest;
    // The checkpoint of a run with one call shows what that did.
    for (const Copy& sifted : each->second.sifted) {
      if (copy.deferred) at_.result.plan.sifted.push_back(sifted);
      if (!copy.deferred) sifting_cost_ -= sifting_cost(sifted);
    }
    const D3D12_RESOURCE_DESC& desc = at_.objects.resource(copy.region.resource)->info.desc;
    const uint64_t piece = is_buffer(desc) ? at_.request.settings.output_limit : UINT64_MAX;
    for (Range left : each->second.parts.ranges()) {
      for (; !left.empty(); left.first += copy.region.count) {
        copy.region.first = left.first;
        copy.region.count = std::min(piece, left.end - left.first);
        copy.staging = staging_bytes(desc, copy.region);
        at_.wanted.add(copy, copy.after);
      }
    }
  }
}

}  // namespace fp
