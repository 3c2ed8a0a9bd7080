#include "d3d12/probe/stretch_uses.h"

#include "d3d12/interpret/feedback.h"
#include "d3d12/interpret/resource_states.h"
#include "d3d12/interpret/subresources.h"

namespace fp::probe {
namespace {

// As the program's own barriers have left it.
SubresourceState program_state(const Access& access) {
  return access.resource->state.subresources.at(access.region.subresource);
}

bool is_idle(const Access& access) {
  const SubresourceState now = program_state(access);
  if (access.use.certainty == Certainty::Declared || now.promoted ||
      now.state == D3D12_RESOURCE_STATE_COMMON)
    return false;
  return is_read_only(access.use.state) ? !is_read_only(now.state)
                                        : !(now.state & access.use.state);
}

D3D12_RESOURCE_STATES state_for(const Access& access) {
  // A view that could write depth may be bound while no draw does.
  const bool only_tests = access.use.state == D3D12_RESOURCE_STATE_DEPTH_WRITE &&
                          access.use.role == Role::Target &&
                          (program_state(access).state & D3D12_RESOURCE_STATE_DEPTH_READ);
  return only_tests ? D3D12_RESOURCE_STATE_DEPTH_READ : access.use.state;
}

}  // namespace

void StretchUses::add(std::span<const Access> accesses, bool replaces, FlatWork& work) {
  // Where two cannot both hold, a sure use wins, and then a write.
  struct Wish {
    StateNeed need;
    int rank = 0;
  };
  std::vector<Wish> wishes;
  for (const Access& access : accesses) {
    const Use& use = access.use;
    stretch_.uses_structures |= access.is_structure();
    const bool idle = is_idle(access);
    note_parts(access, idle, replaces);
    if (idle || access.is_structure()) continue;
    if (use.writes && (use.shader || use.role == Role::Stream) &&
        !is_feedback_map(access.resource->info.desc)) {
      work.side_effects.push_back(access.region);
      work.has_effects_before_pixels |= !use.shader || use.shader->stage() != "ps";
    }
    if (has_fixed_state(*access.resource) || use.state == D3D12_RESOURCE_STATE_COMMON) continue;
    const D3D12_RESOURCE_STATES state = state_for(access);
    wishes.push_back({{access.region.resource, access.region.subresource, state},
                      2 * (use.certainty == Certainty::Declared) + !is_read_only(state)});
  }
  const auto place = [](const Wish& wish) {
    return std::pair(wish.need.resource, wish.need.subresource);
  };
  std::ranges::sort(wishes, {},
                    [&](const Wish& wish) { return std::pair(place(wish), -wish.rank); });
  for (const auto alike : wishes | std::views::chunk_by([&](const Wish& a, const Wish& b) {
                            return place(a) == place(b);
                          })) {
    StateNeed need = alike.front().need;
    for (const Wish& other : alike) {
      if (is_read_only(need.state | other.need.state)) need.state |= other.need.state;
    }
    note_state(need);
  }
  work.needs_end = stretch_.states.size();
}

// A read keeps the earlier ones, since the slots of a table are reported only once.
void StretchUses::note_state(const StateNeed& need) {
  D3D12_RESOURCE_STATES& now = states_[{need.resource, need.subresource}];
  const D3D12_RESOURCE_STATES next = is_read_only(now | need.state) ? now | need.state : need.state;
  if (std::exchange(now, next) != next)
    stretch_.states.push_back({need.resource, need.subresource, next});
}

void StretchUses::note_parts(const Access& access, bool idle, bool replaces) {
  const Region& region = access.region;
  const D3D12_RESOURCE_DESC& desc =
      descs_.try_emplace(region.resource, access.resource->info.desc).first->second;
  if (access.is_structure() || is_feedback_map(desc)) return;
  const Role role = access.use.role;
  const bool is_whole =
      is_buffer(desc) || region == whole_subresource(region.resource, desc, region.subresource);
  parts_.add({.resource = region.resource,
              .is_buffer = is_buffer(desc),
              .range = parts_of(access),
              .is_idle = idle,
              .writes = access.use.writes,
              .replaces = replaces && is_whole,
              .is_drawn = role == Role::Target && !is_read_only(state_for(access)),
              .is_sampled = role != Role::Target && role != Role::Clear});
}

void StretchUses::finish() {
  for (const ObjectId id : descs_ | std::views::keys) stretch_.objects.insert(id);
  const auto whole = [&](ObjectId id, uint32_t subresource) {
    return whole_subresource(id, descs_.at(id), subresource);
  };
  stretch_.needs.inputs = parts_.inputs(whole);
  stretch_.written = parts_.written(whole);
  stretch_.reads_its_targets = parts_.reads_its_targets();
}

}  // namespace fp::probe
