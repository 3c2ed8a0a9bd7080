#include "engine/cut_choice.h"

#include <algorithm>
#include <ranges>

#include "model/range_set.h"

namespace fp {
namespace {

// Bytes of a buffer, or subresources of a texture. Placed buffers go by their heap, which they
// share.
struct Memory {
  ObjectId owner{};
  Range range;
};

class MemorySet {
 public:
  void add(Memory memory) { sets_[memory.owner].add(memory.range); }
  bool overlaps(Memory memory) { return sets_[memory.owner].overlaps(memory.range); }

  // Gives what was in the set.
  std::vector<Range> remove(Memory memory) {
    std::vector<Range> removed = sets_[memory.owner].ranges(memory.range);
    sets_[memory.owner].remove(memory.range);
    return removed;
  }

 private:
  std::map<ObjectId, RangeSet> sets_;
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
      for (const RegionUse& use : work.uses) need(use.region);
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
  const SurveyedResource& info(const Region& region) const {
    return survey_.resources.at(region.resource);
  }

  Memory memory_of(const Region& region) const {
    const SurveyedResource& resource = info(region);
    if (!resource.is_buffer)
      return {region.resource, {region.subresource, region.subresource + uint64_t{1}}};
    const uint64_t first = region.first + resource.heap_offset;
    return {resource.heap != ObjectId::None ? resource.heap : region.resource,
            {first, first + region.count}};
  }

  Region whole(const Region& of_texture) const {
    const uint64_t slices = info(of_texture).depth >> std::min(of_texture.subresource, 63U);
    return {of_texture.resource, of_texture.subresource, 0, std::max<uint64_t>(slices, 1)};
  }

  // False for some slices of a volume.
  bool covers_its_memory(const Region& region) const {
    return info(region).is_buffer || region == whole(region);
  }

  Region part_of(const Region& region, Range range) const {
    if (!info(region).is_buffer) return whole(region);
    return {region.resource, 0, region.first + range.first - memory_of(region).range.first,
            range.end - range.first};
  }

  bool is_kept(const Work& work) const { return result_.calls.contains(work.position); }

  bool feeds(const Work& work) {
    return std::ranges::any_of(work.uses, [&](const RegionUse& use) {
      return use.writes && needed_.overlaps(memory_of(use.region));
    });
  }

  void need(const Region& region) {
    needed_.add(memory_of(region));
    reached_.insert(region);
    result_.resources.insert(region.resource);
  }

  void keep(const Work& work) {
    if (!work.why_not_kept.empty())
      return result_.gaps.push_back(
          {work.position, {.kind = GapKind::Unsupported, .reason = work.why_not_kept}});
    const uint32_t step = work.position.step;
    result_.calls.insert(work.position);
    for (const uint32_t index : work.state) result_.calls.insert({step, index});
    const auto replaces = [&](const RegionUse& use) {
      return use.replaces && covers_its_memory(use.region);
    };
    for (const RegionUse& use : work.uses | std::views::filter(replaces)) {
      if (!needed_.remove(memory_of(use.region)).empty()) needed_shared_ = nullptr;
      result_.resources.insert(use.region.resource);
    }
    for (const RegionUse& use : work.uses) {
      if (!replaces(use)) need(use.region);
    }
    if (!work.shared || std::exchange(needed_shared_, work.shared.get()) == work.shared.get())
      return;
    for (const RegionUse& use : *work.shared) need(use.region);
  }

  // The live run's own bytes: contents, or a checkpoint before the floor.
  void fill_from(const Work& work) {
    const StoredCopy& copy = work.copy;
    const Memory memory = memory_of(copy.region);
    Fill fill{copy.kind, copy.region, {ByteSource::Kind::Contents, copy.id}};
    uint32_t step = work.position.step;
    if (work.kind == Work::Kind::Checkpoint) {
      if (!info(copy.region).can_fill || !covers_its_memory(copy.region)) return;
      fill = {.kind = CopyKind::Initial, .source = {ByteSource::Kind::Checkpoint, copy.id}};
      step = survey_.first.step;
    } else if (copy.kind == CopyKind::Tile) {
      if (needed_.overlaps(memory)) result_.fills[step].push_back(fill);
      return;
    }
    for (const Range& range : needed_.remove(memory)) {
      const Region region = fill.region = part_of(copy.region, range);
      if (info(region).is_buffer)
        fill.source.part = {region.first - copy.region.first, region.count};
      result_.fills[step].push_back(fill);
      result_.resources.insert(region.resource);
    }
  }

  void leave_to_replay(const Work& work) {
    for (const RegionUse& use : work.uses) {
      if (!use.writes) continue;
      const Memory memory = memory_of(use.region);
      for (const Range& range : needed_.remove(memory)) replayed_.add({memory.owner, range});
    }
  }

  // Through the resources that the kept calls use, since the one that was written may be gone.
  void fill_from_replay() {
    for (const Region& region : reached_) {
      for (const Range& range : replayed_.remove(memory_of(region))) {
        if (!info(region).can_fill) continue;
        result_.fills[survey_.first.step].push_back(
            {CopyKind::Initial, part_of(region, range), {ByteSource::Kind::ReplayBefore}});
      }
    }
  }

  void find_inputs() {
    for (const Work& work : survey_.works) {
      const auto [step, index] = work.position;
      if (work.kind == Work::Kind::Checkpoint && work.copy.kind == CopyKind::Input &&
          step == survey_.first.step && index + 1 == survey_.first.index) {
        result_.inputs.push_back(work.copy.id);
        need(work.copy.region);
      }
    }
  }

  void find_checkpoints() {
    LastWriters writers;
    for (const Work& work : survey_.works) {
      if (work.kind == Work::Kind::Call) writers.see(work);
      if (work.kind != Work::Kind::Checkpoint) continue;
      const StoredCopy& copy = work.copy;
      if (const Work* writer = writers.of(copy.region); writer && is_kept(*writer))
        result_.checkpoints.emplace(Version{writer->position, copy.kind, copy.region}, copy.id);
    }
  }

  const Survey& survey_;
  Choice result_;
  MemorySet needed_;
  MemorySet replayed_;
  std::set<Region> reached_;
  const void* needed_shared_ = nullptr;  // The shared uses that are all in `needed_`.
};

}  // namespace

Choice choose_for_cut(const Survey& survey) { return Chooser(survey).run(); }

}  // namespace fp
