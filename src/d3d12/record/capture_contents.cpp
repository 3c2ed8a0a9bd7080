// The part of a capture that saves what a submission finds in its resources.
#include <algorithm>

#include "capture/bulk.h"
#include "d3d12/plan/capture_limit.h"
#include "d3d12/plan/copies.h"
#include "d3d12/plan/splits.h"
#include "d3d12/record/capture.h"
#include "d3d12/record/live_host.h"
#include "d3d12/record/reserved_resources.h"

namespace fp::record {
namespace {

bool is_blocked(const ObjectPtr& queue) { return queue && queue->as<Queue>()->blocked; }

}  // namespace

void Capture::save_contents(const ObjectPtr& queue, LiveObjects& live, const Uses& uses) {
  Saved saved;
  save_contents(queue, live, uses, saved);
}

void Capture::save_contents(const ObjectPtr& queue, LiveObjects& live, const Uses& uses,
                            Saved& saved) {
  steps::Contents by_cpu;
  steps::Contents by_gpu;
  Plan fetches;
  for (auto [id, use] : uses) {
    Object& object = *live.find(id);
    Resource& resource = *object.as<Resource>();
    if (use.offered_from) {
      uint64_t& kept_from =
          offered_.try_emplace(id, resource.tracked.info.desc.Width).first->second;
      use.parts.add({*use.offered_from, kept_from});
      kept_from = std::min(kept_from, *use.offered_from);
    }
    const auto [before, is_first] = saved.used.try_emplace(id);
    if (is_mappable_buffer(resource.tracked.info)) {
      save_cpu_writes(queue, live, object, use, before->second, by_cpu.plan, fetches);
      for (const Range& range : use.parts.ranges()) before->second.add(range);
    } else if (resource.tracked.info.reserved) {
      const steps::Tiles changes = save_tiles(described_.describe(object.shared_from_this()), use,
                                              live, initial_, by_gpu.plan);
      if (!changes.mappings.empty()) write(changes);
    } else {
      if (is_first && (resource.stale.exchange(false) || resource.shared)) initial_.forget(id);
      initial_.add_unknown(resource.tracked, use, by_gpu.plan);
      if (resource.shared) initial_.unsettle(id);
    }
  }
  if (!by_cpu.plan.copies.empty()) write(by_cpu);
  if (!fetches.copies.empty()) {
    split_for_budget(fetches, bulk_budget(queue), {true});
    fetch(queue, live, {queue, std::move(fetches)}, saved);
  }

  // No other type of queue can move a texture out of a compute queue's layout.
  steps::Contents by_compute;
  const auto needs_compute = [](const Copy& copy) {
    return list_type_for(copy.layouts) == D3D12_COMMAND_LIST_TYPE_COMPUTE;
  };
  std::ranges::copy_if(by_gpu.plan.copies, std::back_inserter(by_compute.plan.copies),
                       needs_compute);
  std::erase_if(by_gpu.plan.copies, needs_compute);
  copy_contents(queue, copier_for(queue), live, uses, std::move(by_gpu), saved);
  if (type_of(queue) == D3D12_COMMAND_LIST_TYPE_COMPUTE)
    return copy_contents(queue, queue, live, uses, std::move(by_compute), saved);
  // Nor can it use one, though an unbounded range reaches it. It is copied at a later use.
  for (const Copy& copy : by_compute.plan.copies) initial_.forget(copy.region.resource);
}

void Capture::copy_contents(const ObjectPtr& queue, const ObjectPtr& copier, LiveObjects& live,
                            const Uses& uses, steps::Contents contents, Saved& saved) {
  Plan& plan = contents.plan;
  // No call that has run used them, so they hold what they did at the start, in other states.
  const auto as_it_stands = [&](const Copy& copy) -> std::expected<Copy, Gap> {
    const std::optional<ResourceState>& states = uses.at(copy.region.resource).at_split;
    if (!states) return copy;
    return copy_from(*live.resource(copy.region.resource), copy.region, *states,
                     list_type_for(copy.layouts));
  };
  std::erase_if(plan.copies, [&](const Copy& copy) {
    const auto now = as_it_stands(copy);
    if (!now && now.error().kind != GapKind::Undefined) plan.gaps.push_back(now.error());
    return !now;
  });
  if (plan.copies.empty() && plan.gaps.empty()) return;
  split_for_budget(plan, bulk_budget(copier), {!is_blocked(copier)});
  number(plan);
  described_.write_later(*journal_, [contents]() -> const steps::Contents& { return contents; });
  for (Copy& copy : plan.copies) take_states(copy, *as_it_stands(copy));
  fetch(queue, live, {copier, std::move(plan)}, saved);
}

uint64_t Capture::bulk_budget(const ObjectPtr& copier) const {
  return is_blocked(copier) ? settings_.budget : std::min(settings_.budget, kBulkBatch);
}

void Capture::fetch(const ObjectPtr& queue, LiveObjects& live, Fetch copies, Saved& saved) {
  if (saved.fetches) return saved.fetches->push_back(std::move(copies));
  fetch_now(work_on(queue->device), live, copies);
}

void Capture::fetch_now(DeviceWork& work, LiveObjects& live, const Fetch& copies) const {
  LiveHost host(*journal_, work, copies.copier, live);
  if (!copies.plan.splits.empty()) host.most_in_flight = kBulkInFlight;
  host.copy(copies.plan);
}

void Capture::save_cpu_writes(const ObjectPtr& queue, LiveObjects& live, Object& buffer,
                              const ResourceUse& use, const RangeSet& saved, Plan& plan,
                              Plan& fetches) {
  const ResourceInfo& info = buffer.as<Resource>()->tracked.info;
  // The GPU never reads a readback heap, but a checkpoint holds the bytes that a copy leaves out.
  if (info.memory.Type == D3D12_HEAP_TYPE_READBACK && !use.read_mapped) return;
  if (info.memory.Type != D3D12_HEAP_TYPE_UPLOAD) {
    // Earlier work may still be writing it.
    journal_->collect(work_on(queue->device).submit(queue, {}));
    journal_->drain();
  }
  auto* real = buffer.real_as<ID3D12Resource>();
  void* mapped = nullptr;
  check(real->Map(0, nullptr, &mapped), "mapping a buffer of the program's");
  const std::vector<Range> ranges = use.parts.ranges();
  std::vector<Range> unsaved;
  for (const Range& range : ranges)
    std::ranges::copy(saved.missing(range), std::back_inserter(unsaved));
  const auto add_write = [&](uint64_t offset, uint64_t size) -> const Copy& {
    plan.copies.push_back({++last_contents_, CopyKind::CpuWrite, {info.id, 0, offset, size}});
    spend(cost_in_capture(plan.copies.back()));
    return plan.copies.back();
  };
  // Even an upload heap may lie in the GPU's own memory, so the GPU fetches what it can.
  if (info.memory.Type == D3D12_HEAP_TYPE_UPLOAD && !is_blocked(queue)) {
    const uint64_t piece = std::max<uint64_t>(bulk_budget(queue) / 2, 1);
    for (Range left : pages_.take_new_runs(info, unsaved)) {
      for (; !left.empty(); left.first += piece) {
        const Copy& write = add_write(left.first, std::min(piece, left.end - left.first));
        Copy& copy = fetches.copies.emplace_back(
            copy_of_input(buffer.as<Resource>()->tracked, write.region, type_of(queue)).value());
        std::tie(copy.id, copy.kind) = std::tie(write.id, write.kind);
      }
    }
  }
  // The CPU reads the GPU's own memory so slowly that a copy soon pays.
  constexpr uint64_t kLeastCopied = 32 * 1024;
  const bool is_on_gpu = info.memory.Type == D3D12_HEAP_TYPE_GPU_UPLOAD ||
                         info.memory.MemoryPoolPreference == D3D12_MEMORY_POOL_L1;
  std::expected<Bytes, std::string> copied;
  const auto read = [&](Range range) -> const uint8_t* {
    const Region region{info.id, 0, range.first, range.end - range.first};
    if (is_on_gpu && region.count >= kLeastCopied) {
      copied = LiveHost(*journal_, work_on(queue->device), queue, live).read_now(region);
      if (copied) return copied->data();
    }
    return static_cast<const uint8_t*>(mapped) + range.first;
  };
  std::vector<CpuWrite> writes = pages_.changes(info, read, unsaved);
  const D3D12_RANGE nothing{};
  real->Unmap(0, &nothing);
  if (use.written) pages_.forget(info, ranges);

  for (CpuWrite& write : writes) {
    const Copy& copy = add_write(write.offset, write.bytes.size());
    journal_->write_data(copy, std::move(write.bytes));
  }
}

}  // namespace fp::record
