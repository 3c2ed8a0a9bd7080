#include "vulkan/plan/checkpoints.h"

#include "base/text.h"
#include "capture/checkpoint_filter.h"

namespace fp::vk {
namespace {

constexpr uint64_t kBytesOfARun = 4 * kMiB;
constexpr uint64_t kMostOutputBytes = 2048 * kMiB;
constexpr uint64_t kLeastCost = 4096;

}  // namespace

void Checkpoints::start(const Action& action) {
  action_ = &action;
  const bool is_in_pass = action.pass() && action.pass()->begun_by != action.number;
  if (is_in_pass) return;
  if (action.kind == ActionKind::Dispatch || action.kind == ActionKind::BeginPass) {
    transferred_.clear();
    std::erase_if(shared_, [&](auto& entry) {
      const bool ends = entry.second.copy.kind == CopyKind::Transfer;
      if (ends) take(entry.second, action.number - 1);
      return ends;
    });
  }
  if (shared_.empty()) return;
  for (const Barrier& each : action.barriers) {
    if (each.changes_layout() || (each.what && each.changes_family()))
      take_shared(*each.what.resource);
  }
  for (const Access& each : action.named) {
    if (!each.writes || !transferred_.contains({each.resource->id, 0})) take_shared(*each.resource);
  }
}

void Checkpoints::take_shared(const Object& resource) {
  auto each = shared_.lower_bound({resource.id, 0, {}});
  for (; each != shared_.end() && each->second.resource == &resource; each = shared_.erase(each)) {
    take(each->second, action_->number - 1);
    ++takings_;
  }
}

bool Checkpoints::is_wanted(const Access& access, const Region& region, const Write& write) {
  const Object& resource = *access.resource;
  // A stale slot of an array is no write while its image is in another layout.
  if (write.inferred && !resource.is_buffer() &&
      layouts_.of(resource, region.subresource) != VK_IMAGE_LAYOUT_GENERAL)
    return false;
  bool wanted = write.chosen &&
                allows_checkpoint(settings_.filter, write.kind, [&] { return resource.name; });
  if (wanted && write.kind != CopyKind::Target && write.kind != CopyKind::Transfer &&
      (settings_.output_limit_is_given || write.kind == CopyKind::Input)) {
    const uint64_t bytes = shape_of(resource, region).bytes();
    wanted = bytes <= settings_.output_limit;
    if (!wanted) {
      plan_.gaps.push_back({GapKind::OutputLimit, action_->number, resource.id,
                            text("the {} has {} bytes, and --output-limit is {}",
                                 kind_name(write.kind), bytes, settings_.output_limit)});
    }
  }
  if (!wanted && access.writes && resource.is_buffer()) unseen.push_back(region);
  return wanted;
}

bool Checkpoints::must_share(const Access& access, const Region& region, const Write& write) {
  const uint64_t bytes = std::max(shape_of(*access.resource, region).bytes(), kLeastCost);
  if (write.kind == CopyKind::Transfer) {
    if (access.resource->is_buffer()) return false;
    // The first entry stands for the whole image, and the next for this subresource.
    const uint64_t before = std::exchange(transferred_[{region.resource, 0}],
                                          transferred_[{region.resource, 0}] + bytes);
    return transferred_[{region.resource, region.subresource + 1}]++ > 0 && before >= kBytesOfARun;
  }
  if (bytes > settings_.output_limit || (write.inferred && shares_loose_outputs()) ||
      (bytes > kMiB && output_bytes_ >= kMostOutputBytes))
    return true;
  output_bytes_ += bytes;
  if (write.inferred) loose_bytes_ += bytes;
  return false;
}

void Checkpoints::add(const Access& access, const Write& write) {
  for (const Region& region : regions_of(access)) {
    const Group::key_type key{region.resource, region.subresource, write.kind};
    if (!is_wanted(access, region, write)) continue;
    const bool is_again = !access.resource->is_buffer() && of_call_.contains(key);
    const bool is_shared = !is_again && !action_->pass() && must_share(access, region, write);
    Group& group = is_shared ? shared_ : action_->pass() ? of_pass_ : of_call_;
    const auto [entry, is_new] = group.try_emplace(key, access.resource);
    Copy& copy = entry->second.copy;
    copy = {.kind = write.kind,
            .region = region,
            .format = access.format,
            .pass = std::max(write.pass, copy.pass),
            .inferred = write.inferred && (is_new || copy.inferred),
            .order_dependent = write.order_dependent || copy.order_dependent,
            .deferred = is_shared || (action_->pass() && write.kind != CopyKind::Target)};
    if (access.resource->is_buffer()) entry->second.bytes.add(access.bytes);
  }
}

void Checkpoints::add_input(const Access& access, bool chosen) {
  const Region region = regions_of(access)[0];
  if (!is_wanted(access, region, {.kind = CopyKind::Input, .chosen = chosen})) return;
  const RenderPass* const pass = action_->pass();
  // A count that the pass's own transform feedback has written is known only at its end.
  const auto written = of_pass_.find({region.resource, 0, CopyKind::Output});
  if (written != of_pass_.end() && written->second.bytes.overlaps(access.bytes)) return;
  plan_.copies.push_back({.kind = CopyKind::Input,
                          .region = region,
                          .place = {pass ? pass->begun_by : action_->number},
                          .owner = action_->number});
}

void Checkpoints::finish(const Action& action, uint32_t last_pass) {
  take_all(of_call_, action.number);
  if (!action.ends_pass) return;
  for (Waiting& each : of_pass_ | std::views::values) {
    Copy& copy = each.copy;
    if (copy.kind == CopyKind::Target && copy.pass == 0) copy.pass = last_pass;
    if (copy.kind == CopyKind::Target && last_pass == 0) copy.kind = CopyKind::Transfer;
  }
  take_all(of_pass_, action.number);
  ++takings_;
}

void Checkpoints::take_all(Group& group, uint32_t after_call) {
  for (Waiting& each : group | std::views::values) take(each, after_call);
  group.clear();
}

void Checkpoints::take(Waiting& waiting, uint32_t after_call) {
  Copy& copy = waiting.copy;
  copy.place = {.call = after_call, .after = true};
  copy.owner = after_call;
  for (const auto [first, end] : waiting.bytes.ranges()) {
    std::tie(copy.region.first, copy.region.count) = std::pair(first, end - first);
    add_in_pieces(copy, true, plan_.copies);
  }
  if (waiting.resource->is_buffer()) return;
  if (!has_no_contents(layouts_.of(*waiting.resource, copy.region.subresource)))
    return plan_.copies.push_back(copy);
  plan_.gaps.push_back({GapKind::WrongState, after_call, copy.region.resource,
                        "it is written while its layout is undefined"});
}

}  // namespace fp::vk
