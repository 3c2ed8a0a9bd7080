#include "d3d12/plan/initial_contents.h"

#include <algorithm>

#include "capture/bulk.h"
#include "d3d12/interpret/feedback.h"
#include "d3d12/interpret/resource_states.h"
#include "d3d12/interpret/subresources.h"
#include "d3d12/plan/copies.h"

namespace fp {
namespace {

// Buffers are copied in multiples of this, so that many small views make few copies.
constexpr uint64_t kGrain = 64 * 1024;

}  // namespace

bool is_mappable_buffer(const ResourceInfo& resource) {
  const D3D12_HEAP_PROPERTIES& memory = resource.memory;
  return is_buffer(resource.desc) && memory.Type != D3D12_HEAP_TYPE_DEFAULT &&
         memory.CPUPageProperty != D3D12_CPU_PAGE_PROPERTY_NOT_AVAILABLE;
}

void InitialContents::add_unknown(const TrackedResource& resource, const ResourceUse& use,
                                  Plan& plan) {
  const ResourceInfo& info = resource.info;
  if (is_feedback_map(info.desc)) {
    if (known_.try_emplace(info.id).second && !use.parts.ranges().empty()) {
      plan.gaps.push_back({GapKind::Unsupported, 0, info.id,
                           "the sampler feedback from before the capture is not kept"});
    }
    return;
  }
  const bool buffer = is_buffer(info.desc);
  const auto add = [&](const Region& region) {
    const Layouts& layouts = resource.state.subresources[region.subresource].layouts;
    if (layouts.undefined()) return;
    auto copy = copy_from(resource, region, resource.state, list_type_for(layouts));
    if (!copy) return plan.gaps.push_back(copy.error());
    copy->kind = CopyKind::Initial;
    plan.copies.push_back(*copy);
  };
  const uint64_t piece = buffer ? std::clamp(budget_ / 2 / kGrain * kGrain, kGrain, kBulkBatch) : 1;

  RangeSet wanted;
  for (const auto [first, end] : use.parts.ranges()) {
    wanted.add(buffer ? Range{first / kGrain * kGrain,
                              std::min<uint64_t>(align_up(end, kGrain), info.desc.Width)}
                      : Range{first, end});
  }
  // Another texture has the memory, so this one holds nothing.
  const bool is_empty = !buffer && !use.has_contents;
  if (is_empty && !use.active) return;

  RangeSet& known = known_[info.id];
  for (const Range& range : use.replaced.ranges()) known.add(range);
  for (const Range& range : wanted.ranges()) {
    for (const auto [first, end] : is_empty ? std::vector<Range>{} : known.missing(range)) {
      for (uint64_t at = first; at < end; at += piece) {
        add(buffer ? Region{info.id, 0, at, std::min(piece, end - at)}
                   : whole_subresource(info.id, info.desc, at));
      }
    }
    known.add(range);
  }
  settle(resource, known);
}

void InitialContents::settle(const TrackedResource& resource, const RangeSet& known) {
  const ResourceInfo& info = resource.info;
  const bool is_written_unnamed =
      needs_initialising(info) || (info.desc.Flags & D3D12_RESOURCE_FLAG_ALLOW_UNORDERED_ACCESS);
  const uint64_t all = is_buffer(info.desc) ? info.desc.Width : resource.state.subresources.size();
  if (is_written_unnamed || info.back_buffer || info.memory.Type != D3D12_HEAP_TYPE_DEFAULT ||
      has_fixed_state(resource) || !known.missing({0, all}).empty())
    return;
  const uint64_t id = std::to_underlying(info.id);
  if (id >= settled_.size()) settled_.resize(2 * id);
  settled_[id] = true;
}

void InitialContents::forget(ObjectId resource) {
  known_.erase(resource);
  unsettle(resource);
}

void InitialContents::unsettle(ObjectId resource) {
  if (is_settled(resource)) settled_[std::to_underlying(resource)] = false;
}

}  // namespace fp
