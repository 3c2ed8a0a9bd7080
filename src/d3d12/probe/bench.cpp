#include "d3d12/probe/bench.h"

#include "d3d12/interpret/subresources.h"
#include "d3d12/plan/initial_contents.h"

namespace fp::probe {
namespace {

constexpr uint64_t kMostWrittenAtOnce = 256 * kMiB;
constexpr uint64_t kMostKeptBytes = 256 * kMiB;

}  // namespace

void Bench::stage(const std::shared_ptr<const SuppliedStretch>& stretch) {
  if (stretch == stretch_) return;
  if (stretch->uses_structures) {
    tape_.submit();
    for (const size_t step : stretch->standing.structures)
      objects_.runner().run(objects_.timeline().step(step));
  }
  for (const auto& build : stretch->builds) {
    put_on(build);
    run_to(build->works.size());
  }
  put_on(stretch);
}

void Bench::put_on(const std::shared_ptr<const SuppliedStretch>& stretch) {
  tape_.submit();
  tape_.forget_wants();
  done_.reset();
  stretch_ = nullptr;
  for (const ResourceInfo& gone : objects_.stage(*stretch)) {
    held_.erase(held_.lower_bound({gone.id, 0}), held_.upper_bound({gone.id, UINT32_MAX}));
  }
  stretch_ = stretch;
}

// Placed buffers share their heap's bytes.
std::pair<RangeMap<Bench::Held>&, Range> Bench::held_in(const ResourceInfo& info,
                                                        const Region& region) {
  const bool shares = is_buffer(info.desc) && info.heap != ObjectId::None;
  const uint64_t first = region.first + (shares ? info.heap_offset : 0);
  return {held_[{shares ? info.heap : info.id, region.subresource}], {first, first + region.count}};
}

void Bench::rewind() {
  tape_.submit();
  std::vector<std::pair<Region, Bytes>> fills;
  uint64_t size = 0;
  for (const Supply& supply : stretch_->supplies) {
    if (supply.is_tile) {
      write({{supply.region, supply.all_bytes()}}, /*are_tiles=*/true);
      continue;
    }
    auto [held, range] = held_in(objects_.resource(supply.region.resource)->info, supply.region);
    const Held wanted{supply.name, range.first - supply.from};
    const auto there = held.overlapping(range);
    if (!there.empty() && there.front().value == wanted &&
        there.front().range.first <= range.first && there.front().range.end >= range.end) {
      continue;
    }
    if (size > kMostWrittenAtOnce && fills.back().first.resource != supply.region.resource) {
      write(std::exchange(fills, {}));
      size = 0;
    }
    size += fills.emplace_back(supply.region, supply.all_bytes()).second.size();
    held.set(range, wanted);
  }
  write(std::move(fills));
  tape_.forget_wants();
  done_.reset();
  kept_for_.reset();
  states_done_ = 0;
  has_run_ = false;
}

void Bench::write(std::vector<std::pair<Region, Bytes>> all, bool are_tiles) {
  tape_.submit();
  std::ranges::stable_sort(all, {}, [&](const auto& each) {
    const Region& region = each.first;
    const SubresourcePlace place =
        place_of(objects_.resource(region.resource)->info.desc, region.subresource);
    return std::tuple(region.resource, place.slice, place.mip, place.plane);
  });
  steps::Contents mapped, copied;
  for (auto& [region, bytes] : all) {
    const ResourceInfo& info = objects_.resource(region.resource)->info;
    if (bytes.empty()) bytes.resize(shape_of(info.desc, region).bytes());
    const uint64_t id = objects_.add_contents(std::move(bytes));
    if (is_mappable_buffer(info)) {
      mapped.plan.copies.push_back({.id = id, .kind = CopyKind::CpuWrite, .region = region});
    } else {
      copied.plan.copies.push_back(
          tape_.copy_of(region, are_tiles ? CopyKind::Tile : CopyKind::Initial, id));
    }
  }
  for (const steps::Contents* step : {&mapped, &copied}) {
    if (!step->plan.copies.empty()) objects_.runner().run(step_of(*step));
  }
}

void Bench::run_to(size_t works) {
  if (!done_ || *done_ > works) rewind();
  for (size_t work = done_.value_or(0); work < works; ++work) run(work);
  done_ = works;
}

void Bench::reach(size_t work) {
  for (; states_done_ < stretch_->works[work].needs_end; ++states_done_)
    tape_.want(stretch_->states[states_done_]);
}

void Bench::run(size_t work, const DrawChange& change) {
  if (!std::exchange(has_run_, true)) {
    for (const Region& region : stretch_->written) {
      auto [held, range] = held_in(objects_.resource(region.resource)->info, region);
      held.erase(range);
    }
  }
  done_.reset();
  kept_for_.reset();
  reach(work);
  const FlatWork& each = stretch_->works[work];
  if (!each.put_back) return tape_.add_work(*stretch_, each, change);
  if (std::optional<Bytes> bytes = objects_.contents(each.put_back->id))
    write({{each.put_back->region, std::move(*bytes)}});
}

void Bench::try_draw(size_t work, const DrawChange& change, bool has_pixel_shader) {
  const FlatWork& draw = stretch_->works[work];
  const bool disturbs =
      draw.has_effects_before_pixels || (has_pixel_shader && !draw.side_effects.empty());
  if (disturbs && kept_for_ != work) {
    kept_.clear();
    uint64_t size = 0;
    for (const Region& region : draw.side_effects) {
      size += shape_of(objects_.resource(region.resource)->info.desc, region).bytes();
      if (size > kMostKeptBytes)
        unknowable("its shaders can write more than {}, which would have to be put back",
                   size_text(kMostKeptBytes));
      kept_.emplace_back(region, read(region));
    }
    kept_for_ = work;
  }
  reach(work);
  tape_.add_work(*stretch_, draw, change);
  if (disturbs) write(kept_);
}

Bytes Bench::read(const Region& region) {
  Bytes all;
  tape_.add_read(region, [&](ByteView bytes) { all.assign(bytes.begin(), bytes.end()); });
  tape_.submit();
  return all;
}

}  // namespace fp::probe
