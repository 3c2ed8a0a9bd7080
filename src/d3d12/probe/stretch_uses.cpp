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
  const auto [known, is_new] = parts_.try_emplace(access.region.resource);
  Parts& parts = known->second;
  if (is_new) parts.desc = access.resource->info.desc;
  if (access.is_structure() || is_feedback_map(parts.desc)) return;
  const Range range = parts_of(access);
  if (idle) return parts.idle.add(range);

  const Region whole =
      whole_subresource(access.region.resource, parts.desc, access.region.subresource);
  if (access.use.writes && replaces && (is_buffer(parts.desc) || access.region == whole)) {
    parts.replaced.add(range);
  } else {
    for (const Range rest : parts.replaced.missing(range)) parts.read.add(rest);
  }
  if (access.use.writes) parts.written.add(range);
  if (access.use.role != Role::Target) {
    if (access.use.role != Role::Clear) parts.sampled.add(range);
  } else if (!is_read_only(state_for(access))) {
    parts.drawn.add(range);
  }
}

std::vector<Region> StretchUses::regions(ObjectId id, const Parts& parts, Range range) const {
  if (is_buffer(parts.desc)) return {{id, 0, range.first, range.end - range.first}};
  std::vector<Region> all;
  for (uint64_t index = range.first; index < range.end; ++index)
    all.push_back(whole_subresource(id, parts.desc, index));
  return all;
}

void StretchUses::finish() {
  for (auto& [id, parts] : parts_) {
    stretch_.objects.insert(id);
    for (const Range range : parts.read.ranges()) {
      parts.idle.remove(range);
      for (const Region& region : regions(id, parts, range)) {
        const Range own =
            is_buffer(parts.desc) ? range : Range{region.subresource, region.subresource + 1};
        stretch_.needs.inputs.push_back({.region = region, .written = parts.written.overlaps(own)});
      }
    }
    for (const Range range : parts.idle.ranges()) {
      for (const Region& region : regions(id, parts, range))
        stretch_.needs.inputs.push_back({.region = region, .idle = true});
    }
    for (const Range range : parts.written.ranges())
      std::ranges::copy(regions(id, parts, range), std::back_inserter(stretch_.written));
    for (const Range range : parts.drawn.ranges())
      stretch_.reads_its_targets |= parts.sampled.overlaps(range);
  }
}

}  // namespace fp::probe
