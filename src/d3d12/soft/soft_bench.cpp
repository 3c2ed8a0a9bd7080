#include "d3d12/soft/soft_bench.h"

#include "d3d12/interpret/subresources.h"

namespace fp::soft {
namespace {

template <class Body>
Body step_that_makes(const probe::Timeline& timeline, ObjectId id) {
  for (const size_t each : timeline.steps_of(id)) {
    if (timeline.step(each).kind == Body::kind) return unpacked<Body>(timeline.step(each).bytes);
  }
  return {};
}

}  // namespace

SoftBench::SoftBench(const FrameFile& file, Settings settings)
    : steps_(file),
      timeline_(steps_),
      machine_(
          steps_,
          [this](ObjectId id) { return step_that_makes<steps::Created>(timeline_, id).call; },
          [this](ObjectId id) {
            return step_that_makes<steps::Heap>(timeline_, id).desc.SizeInBytes;
          },
          settings) {}

const ResourceInfo& SoftBench::info_of(ObjectId resource) {
  const TrackedResource* found = timeline_.objects().resource(resource);
  if (!found) unknowable("resource {} is not alive then", resource);
  return found->info;
}

void SoftBench::stage(const std::shared_ptr<const probe::SuppliedStretch>& stretch) {
  if (stretch != stretch_) {
    machine_.views.clear();
    machine_.memory.clear();
    done_.reset();
  } else if (has_objects_) {
    return;
  }
  stretch_ = nullptr;
  const Step& submission = timeline_.step(stretch->standing.step);
  timeline_.seek(submission.events.back());
  timeline_.objects().follow(submission);
  stretch_ = stretch;
  has_objects_ = true;
}

void SoftBench::rewind() {
  Memory& memory = machine_.memory;
  machine_.views.clear();
  done_.reset();
  for (const Region& region : stretch_->written)
    memory.forget(info_of(region.resource), region.subresource);
  std::vector<const Supply*> due;
  for (const Supply& supply : stretch_->supplies) {
    const ResourceInfo& info = info_of(supply.region.resource);
    if (why_not_kept(info).empty() && !memory.holds(info, supply.region.subresource))
      due.push_back(&supply);
  }
  for (const Supply* supply : due) {
    const auto [storage, range] = memory.span_of(info_of(supply->region.resource), supply->region);
    storage.promise(range, [supply](uint64_t first, uint64_t size) {
      return supply->bytes({first, first + size});
    });
  }
}

void SoftBench::run_to(size_t works) {
  if (!done_ || *done_ > works) rewind();
  for (size_t work = done_.value_or(0); work < works; ++work) run(work);
  done_ = works;
}

void SoftBench::with_action(size_t work, const std::function<void(const Action&)>& use) {
  done_.reset();
  api::CallArena arena;
  api::Translator untranslated;
  Interpreter calls(timeline_.objects());
  const auto feed = [&](ByteView encoded) {
    for (ByteReader in(encoded); !in.done();) calls.see(api::decode(in, arena, untranslated));
  };
  const probe::FlatWork& each = works()[work];
  for (const uint32_t call : each.state) feed(stretch_->calls[call]);
  feed(each.call);
  use(calls.last());
}

void SoftBench::with_work(size_t work, Work::Wishes wishes, const WorkUser& use) {
  with_action(work, [&](const Action& action) {
    const auto& setting = works()[work].setting;
    Work made(machine_, action, setting ? setting->targets : std::span<const Descriptor>(), wishes);
    use(made);
  });
}

void SoftBench::try_work(size_t work, Work::Wishes wishes, const WorkUser& use) {
  const std::optional<size_t> done = done_;
  with_work(work, wishes, use);
  if (works()[work].side_effects.empty()) done_ = done;
}

void SoftBench::run(size_t work, const CopyTaker& take) {
  const probe::FlatWork& each = works()[work];
  if (each.put_back) {
    done_.reset();
    const Region& region = each.put_back->region;
    if (const std::optional<Bytes> bytes = steps_.contents(each.put_back->id))
      machine_.memory.put(info_of(region.resource), region, *bytes);
  } else if (each.kind == ActionKind::Draw || each.kind == ActionKind::Dispatch) {
    with_work(work, {}, &Work::run);
  } else {
    with_action(work, [&](const Action& action) { run_transfer(action, machine_.memory, take); });
  }
}

void SoftBench::run_within(size_t work, cpu::Rect window) {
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

}  // namespace fp::soft
