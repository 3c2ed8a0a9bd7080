#include "d3d12/plan/planning.h"

#include "base/text.h"
#include "capture/checkpoint_filter.h"
#include "d3d12/interpret/feedback.h"
#include "d3d12/interpret/subresources.h"
#include "d3d12/plan/copies.h"

namespace fp {

void Planning::gap(GapKind kind, std::string reason, ObjectId resource) {
  wanted.add(std::unexpected(Gap{kind, 0, resource, std::move(reason)}), number);
}

void Planning::skip(std::string reason) {
  gap(GapKind::Unsupported, std::move(reason));
  result.plan.leave_out(number);
}

void Planning::note_addressed() {
  std::vector<uint32_t>& calls = result.plan.addressed;
  if (calls.empty() || calls.back() != number) calls.push_back(number);
}

void Planning::note_use(const Access& access) {
  if (access.is_structure()) return note_structure(access);

  const Region& region = access.region;
  const auto [entry, is_new] = result.uses.try_emplace(region.resource);
  ResourceUse& use = entry->second;
  // A feedback map needs nothing from before if the first call to name it fills it.
  const bool fills = access.use.writes && !access.use.shader;
  if (!is_feedback_map(access.resource->info.desc) ||
      (is_new && !fills && access.use.certainty != Certainty::Inferred)) {
    use.parts.add(parts_of(access));
  }
  if (access.by_address && access.use.shader &&
      access.use.state != D3D12_RESOURCE_STATE_VERTEX_AND_CONSTANT_BUFFER) {
    use.offered_from = std::min(use.offered_from.value_or(UINT64_MAX), region.first);
  }
  use.written |= access.use.writes;
  states.use(access);
}

// A placed target allows no copy before it is first filled. And to put back what one texture held
// would spoil another in the same memory.
void Planning::note_replaced(const Action& action) {
  const bool begins = action.kind == ActionKind::BeginPass;
  const bool fills = action.whole || action.kind == ActionKind::Discard || begins;
  if (!fills || action.state.is_predicated()) return;
  for (const Access& access : begins ? action.scope.pass->cleared : action.named.all()) {
    const ResourceInfo& info = access.resource->info;
    if (!access.use.writes || info.heap == ObjectId::None || is_buffer(info.desc) ||
        access.region != whole_subresource(info.id, info.desc, access.region.subresource)) {
      continue;
    }
    ResourceUse& use = result.uses[info.id];
    if (!use.parts.overlaps(parts_of(access)) &&
        (needs_initialising(info) || !objects.aliases(*access.resource).empty())) {
      use.replaced.add(parts_of(access));
    }
  }
}

void Planning::note(const std::vector<Access>& accesses) {
  for (const Access& access : accesses) {
    note_use(access);
    const auto state = access.resource->state.subresources[access.region.subresource].state;
    const bool stale = access.use.shader && !(state & D3D12_RESOURCE_STATE_UNORDERED_ACCESS);
    if (access.use.writes && !stale)
      passes.written(access.region.resource, access.region.subresource);
  }
}

void Planning::keep_contents(CopyKind kind, const std::vector<Access>& accesses) {
  for (const Access& access : accesses) {
    if (has_fixed_state(*access.resource)) continue;  // The GPU never reads what it wrote there.
    auto copy =
        copy_from(*access.resource, access.region, access.resource->state, request.queue_type);
    if (copy) copy->kind = kind;
    wanted.add(copy, number);
  }
}

void Planning::note_incomparable(const Access& access, std::string_view what) {
  result.incomparable.push_back({number, access.region.resource, what});
}

bool Planning::is_chosen(CopyKind kind, const Access& access) {
  return allows_shader(filter, access.use.shader ? &access.use.shader->hash : nullptr) &&
         allows_markers(filter, markers) &&
         allows_checkpoint(filter, kind, [&] { return objects.name(access.region.resource); });
}

std::expected<Copy, Gap> Planning::within_limit(const Access& access,
                                                std::expected<Copy, Gap> copy) const {
  const uint64_t size = shape_of(access.resource->info.desc, access.region).bytes();
  if (!copy || size <= request.settings.output_limit) return copy;
  return std::unexpected(Gap{GapKind::OutputLimit, 0, access.region.resource,
                             text("the {} has {} bytes, and the limit is {}", kind_name(copy->kind),
                                  size, request.settings.output_limit)});
}

void Planning::note_structure(const Access& access) {
  note_addressed();
  if (!request.follows_inputs) return skip("acceleration structures are not followed here");
  if (access.use.writes) note_incomparable(access, "acceleration structures");
  result.structures.push_back({number, access.address(), access.region, access.use});
}

}  // namespace fp
