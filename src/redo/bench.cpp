#include "redo/bench.h"

namespace fp::redo {

std::shared_ptr<Outline> Bench::open(EventSpan events, const LiveBytes& live) {
  has_objects_ = false;
  return flatten(events, live);
}

void Bench::stage(const std::shared_ptr<const Outline>& stretch) {
  if (stretch != stretch_) {
    memory().clear();
    done_.reset();
  } else if (has_objects_) {
    return;
  }
  stretch_ = nullptr;
  seek(*stretch);
  stretch_ = stretch;
  has_objects_ = true;
}

void Bench::rewind() {
  start_over();
  done_.reset();
  for (const Region& region : stretch_->written) memory().forget(region);
  std::vector<const Supply*> due;
  for (const Supply& supply : stretch_->supplies) {
    if (memory().describe(supply.region).lack.empty() && !memory().holds(supply.region))
      due.push_back(&supply);
  }
  for (const Supply* supply : due) {
    const auto [storage, range] = memory().span_of(supply->region);
    storage.promise(range, [supply](uint64_t first, uint64_t size) {
      return supply->bytes({first, first + size});
    });
  }
}

void Bench::run_to(size_t works) {
  if (!done_ || *done_ > works) rewind();
  for (size_t work = done_.value_or(0); work < works; ++work) run(work);
  done_ = works;
}

void Bench::with_work(size_t work, Wishes wishes, const WorkUser& use) {
  done_.reset();
  make_work(work, wishes, use);
}

void Bench::try_work(size_t work, Wishes wishes, const WorkUser& use) {
  const std::optional<size_t> done = done_;
  with_work(work, wishes, use);
  if (!works()[work].has_side_effects) done_ = done;
}

void Bench::run(size_t work, const CopyTaker& take) {
  if (works()[work].runs_shaders()) return with_work(work, {}, &Work::run);
  done_.reset();
  run_other(work, take);
}

void Bench::run_within(size_t work, cpu::Rect window) {
  if (stretch_->matters_beyond_targets(work)) return run(work);
  if (window.empty()) return;
  with_work(work, {.in_part = true}, [&](Work& own) {
    cpu::Lens lens;
    lens.window = window;
    own.draw.lens = &lens;
    own.run();
  });
}

std::optional<TargetSlot> slot_among(const cpu::Draw& draw, const Region& slice) {
  std::vector<TargetSlot> all{{.view = draw.depth}, {.view = draw.stencil}};
  for (size_t slot = 0; slot < draw.targets.size(); ++slot)
    all.push_back({.view = draw.targets[slot], .slot = slot});
  for (TargetSlot& each : all) {
    if (!each.view || each.view->resource != slice.resource) continue;
    for (const auto [layer, level] : std::views::enumerate(each.view->levels)) {
      each.layer = layer + (slice.first - level.first_slice);
      if (level.subresource == slice.subresource && slice.first - level.first_slice < level.depth)
        return each;
    }
  }
  return std::nullopt;
}

}  // namespace fp::redo
