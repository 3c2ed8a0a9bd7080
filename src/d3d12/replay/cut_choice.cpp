#include "d3d12/replay/cut_choice.h"

#include <algorithm>
#include <ranges>

#include "d3d12/timeline/range_set.h"
#include "d3d12/timeline/resource_states.h"

namespace fp::cutting {
namespace {

// Bytes of a buffer, or subresources of a texture. Placed buffers go by their heap, which they
// share.
struct Memory {
  ObjectId owner{};
  Range range;
};

class MemorySet {
 public:
  void add(Memory memory) {
    remove(memory);
    auto& ends = ends_[memory.owner];
    auto [first, end] = memory.range;
    if (const auto next = ends.find(end); next != ends.end()) {
      end = next->second;
      ends.erase(next);
    }
    const auto after = ends.lower_bound(first);
    if (after != ends.begin() && std::prev(after)->second == first) first = std::prev(after)->first;
    ends[first] = end;
  }

  bool overlaps(Memory memory) {
    const auto& ends = ends_[memory.owner];
    const auto after = ends.lower_bound(memory.range.end);
    return after != ends.begin() && std::prev(after)->second > memory.range.first;
  }

  // Gives what was in the set.
  std::vector<Range> remove(Memory memory) {
    auto& ends = ends_[memory.owner];
    const auto [first, end] = memory.range;
    std::vector<Range> removed;
    auto each = ends.upper_bound(first);
    if (each != ends.begin() && std::prev(each)->second > first) --each;
    while (each != ends.end() && each->first < end) {
      const Range held{each->first, each->second};
      each = ends.erase(each);
      removed.push_back({std::max(held.first, first), std::min(held.end, end)});
      if (held.first < first) ends[held.first] = first;
      if (held.end > end) ends[end] = held.end;
    }
    return removed;
  }

 private:
  std::map<ObjectId, std::map<uint64_t, uint64_t>> ends_;
};

// Walks back from the chosen calls, with the memory whose contents still matter.
class Chooser {
 public:
  explicit Chooser(const Survey& survey) : survey_(survey) {}

  Choice run() {
    const auto on_offer = std::ranges::partition_point(survey_.works, [&](const Work& work) {
      return survey_.floor && work.position < *survey_.floor;
    });
    const std::span before(survey_.works.begin(), on_offer);
    find_inputs();
    for (const Work& work : std::span(on_offer, survey_.works.end()) | std::views::reverse) {
      if (work.kind == Work::Kind::Contents) fill_from(work);
      if (work.kind == Work::Kind::Call && (work.chosen || is_kept(work) || feeds(work)))
        keep(work);
    }
    for (const Work& work : before) {
      // State that names a resource, such as a predicate, is set again at the floor.
      if (work.kind != Work::Kind::Call || !is_kept(work)) continue;
      for (const Touch& touch : work.own.touches) need(touch.region);
    }
    for (const Work& work : before | std::views::reverse) {
      work.kind == Work::Kind::Call ? leave_to_replay(work) : fill_from(work);
    }
    for (auto& [step, fills] : result_.fills) std::ranges::reverse(fills);
    fill_from_replay();
    find_checkpoints();
    for (const FoundGap& found : survey_.gaps) {
      if (found.gap.resource == ObjectId::None || result_.resources.contains(found.gap.resource))
        result_.gaps.push_back(found);
    }
    return std::move(result_);
  }

 private:
  const ResourceInfo& info(const Region& region) const {
    return survey_.resources.at(region.resource);
  }

  Memory memory_of(const Region& region) const {
    const ResourceInfo& resource = info(region);
    if (!is_buffer(resource.desc))
      return {resource.id, {region.subresource, region.subresource + uint64_t{1}}};
    const bool placed = resource.heap != ObjectId::None;
    const uint64_t first = region.first + (placed ? resource.heap_offset : 0);
    return {placed ? resource.heap : resource.id, {first, first + region.count}};
  }

  // False for some slices of a volume.
  bool covers_its_memory(const Region& region) const {
    const D3D12_RESOURCE_DESC& desc = info(region).desc;
    return is_buffer(desc) ||
           region == whole_subresource(region.resource, desc, region.subresource);
  }

  Region part_of(const Region& region, Range range) const {
    const D3D12_RESOURCE_DESC& desc = info(region).desc;
    if (!is_buffer(desc)) return whole_subresource(region.resource, desc, region.subresource);
    return {region.resource, 0, region.first + range.first - memory_of(region).range.first,
            range.end - range.first};
  }

  bool is_kept(const Work& work) const { return result_.calls.contains(work.position); }

  bool feeds(const Work& work) {
    return std::ranges::any_of(work.own.touches, [&](const Touch& touch) {
      return touch.writes && needed_.overlaps(memory_of(touch.region));
    });
  }

  void need(const Region& region) {
    needed_.add(memory_of(region));
    reached_.insert(region);
    result_.resources.insert(region.resource);
  }

  void keep(const Work& work) {
    const uint32_t step = work.position.step;
    result_.calls.insert(work.position);
    for (const uint32_t index : work.state) result_.calls.insert({step, index});
    const auto replaces = [&](const Touch& touch) {
      return touch.replaces && covers_its_memory(touch.region);
    };
    for (const Touch& touch : work.own.touches | std::views::filter(replaces)) {
      if (!needed_.remove(memory_of(touch.region)).empty()) shared_is_needed_ = false;
      result_.resources.insert(touch.region.resource);
    }
    for (const Touch& touch : work.own.touches) {
      if (!replaces(touch)) need(touch.region);
    }
    std::vector<records::Slot>& slots = result_.slots[step];
    slots.insert(slots.end(), work.own.slots.begin(), work.own.slots.end());

    if (!work.shared) return;
    if (shared_ != work.shared.get()) {
      shared_ = work.shared.get();
      shared_is_needed_ = false;
      slots.insert(slots.end(), shared_->slots.begin(), shared_->slots.end());
    }
    if (std::exchange(shared_is_needed_, true)) return;
    for (const Touch& touch : shared_->touches) need(touch.region);
  }

  // The live run's own bytes: contents, or a checkpoint before the floor.
  void fill_from(const Work& work) {
    const Copy& copy = *work.copy;
    const Memory memory = memory_of(copy.region);
    Fill fill{copy, {ByteSource::Kind::Contents, copy.id}};
    uint32_t step = work.position.step;
    if (work.kind == Work::Kind::Checkpoint) {
      const auto live = survey_.at_floor.find(copy.region.resource);
      if (live == survey_.at_floor.end() || has_fixed_state(live->second) ||
          !covers_its_memory(copy.region)) {
        return;
      }
      fill = {{.kind = CopyKind::Initial}, {ByteSource::Kind::Checkpoint, copy.id}};
      step = survey_.first.step;
    } else if (copy.kind == CopyKind::Tile) {
      if (needed_.overlaps(memory)) result_.fills[step].push_back(fill);
      return;
    }
    for (const Range& range : needed_.remove(memory)) {
      const Region region = fill.copy.region = part_of(copy.region, range);
      if (is_buffer(info(region).desc))
        fill.source.part = {region.first - copy.region.first, region.count};
      result_.fills[step].push_back(fill);
      result_.resources.insert(region.resource);
    }
  }

  void leave_to_replay(const Work& work) {
    for (const Touch& touch : work.own.touches) {
      if (!touch.writes) continue;
      const Memory memory = memory_of(touch.region);
      for (const Range& range : needed_.remove(memory)) replayed_.add({memory.owner, range});
    }
  }

  // Through the resources that the kept calls use, since the one that was written may be gone.
  void fill_from_replay() {
    for (const Region& region : reached_) {
      for (const Range& range : replayed_.remove(memory_of(region))) {
        if (has_fixed_state(survey_.at_floor.at(region.resource))) continue;
        result_.fills[survey_.first.step].push_back(
            {{.kind = CopyKind::Initial, .region = part_of(region, range)},
             {ByteSource::Kind::ReplayBefore}});
      }
    }
  }

  void find_inputs() {
    for (const Work& work : survey_.works) {
      const auto [step, index] = work.position;
      if (work.kind == Work::Kind::Checkpoint && work.copy->kind == CopyKind::Input &&
          step == survey_.first.step && index + 1 == survey_.first.index) {
        result_.inputs.push_back(*work.copy);
        need(work.copy->region);
      }
    }
  }

  void find_checkpoints() {
    LastWriters writers;
    for (const Work& work : survey_.works) {
      if (work.kind == Work::Kind::Call) writers.see(work);
      if (work.kind != Work::Kind::Checkpoint) continue;
      const Copy& copy = *work.copy;
      if (const Work* writer = writers.of(copy.region); writer && is_kept(*writer))
        result_.checkpoints.emplace(Version{writer->position, copy.kind, copy.region}, copy);
    }
  }

  const Survey& survey_;
  Choice result_;
  MemorySet needed_;
  MemorySet replayed_;
  std::set<Region> reached_;
  const Footprint* shared_ = nullptr;
  bool shared_is_needed_ = false;
};

}  // namespace

Choice choose_for_cut(const Survey& survey) { return Chooser(survey).run(); }

void LastWriters::see(const Work& call) {
  for (const Touch& touch : call.own.touches) {
    if (touch.writes) writers_[{touch.region.resource, touch.region.subresource}] = &call;
  }
}

const Work* LastWriters::of(const Region& region) const {
  const auto found = writers_.find({region.resource, region.subresource});
  return found == writers_.end() ? nullptr : found->second;
}

}  // namespace fp::cutting
