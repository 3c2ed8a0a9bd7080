#include "d3d12/record/capture.h"

#include <algorithm>

#include "base/free_memory.h"
#include "base/text.h"
#include "capture/budget.h"
#include "capture/bulk.h"
#include "d3d12/api/calls.h"
#include "d3d12/interpret/subresources.h"
#include "d3d12/plan/capture_limit.h"
#include "d3d12/plan/checkpoint_filter.h"
#include "d3d12/plan/copies.h"
#include "d3d12/plan/dispatch_inputs.h"
#include "d3d12/plan/splits.h"
#include "d3d12/record/captured_submission.h"
#include "d3d12/record/queue_markers.h"
#include "d3d12/record/reserved_resources.h"

namespace fp::record {
namespace {

D3D12_COMMAND_LIST_TYPE type_of(const ObjectPtr& queue) { return queue->as<Queue>()->desc.Type; }
// Only a direct queue can move a resource out of every state. Null stands for the tool's own.
ObjectPtr copier_for(const ObjectPtr& queue) {
  return type_of(queue) == D3D12_COMMAND_LIST_TYPE_DIRECT ? queue : nullptr;
}

CaptureSettings within_free_memory(CaptureSettings settings) {
  if (!settings.budget_is_given) settings.budget = budget_within(free_memory(), settings.budget);
  return settings;
}

bool is_blocked(const ObjectPtr& queue) { return queue && queue->as<Queue>()->blocked; }

}  // namespace

Capture::Capture(const CaptureSettings& settings, const std::filesystem::path& spool, Trail* trail)
    : settings_(within_free_memory(settings)),
      trail_(trail),
      journal_(std::make_shared<Journal>(spool)),
      described_(Changes::Followed),
      initial_(settings_.budget) {}

void Capture::start_frames(uint64_t first_frame) {
  journal_->write(steps::Meta{"first_frame", text("{}", first_frame)});
  if (settings_.whole_run) journal_->write(steps::Meta{"whole_run", "1"});
  if (settings_.debug_layer) journal_->write(steps::Meta{"debug_layer", "unheard"});
  journal_->write(steps::Meta{"budget", text("{}", settings_.budget)});
  journal_->drain();
}

void Capture::submit(const ObjectPtr& queue, const std::vector<SubmittedList>& lists,
                     bool were_held, bool& submitted) {
  write_open_markers(queue);
  CapturedSubmission(*this, queue, lists, were_held, submitted).run();
}

void Capture::pass_on(const ObjectPtr& queue, const std::vector<SubmittedList>& lists) {
  LiveObjects live(queue->device, nullptr);
  live.find(queue->id);
  LiveHost host(*journal_, work_on(queue->device), queue, live);
  host.keep_builds(lists);
  host.play(played_lists(lists), {});
}

void Capture::missed_work(const ObjectPtr& queue) {
  work_on(queue->device).note_foreign_work(queue->id);
  missed_markers(queue->id);
  if (!described_.empty()) restart();
}

uint64_t Capture::snapshot(const ObjectPtr& queue, const steps::List& list, uint64_t frame,
                           std::optional<uint64_t> room) {
  const MutedDebugLayer muted(queue->device->real_as<ID3D12Device>());
  journal_->forget_blobs();
  described_.forget_shaders();
  restart();
  journal_->write(steps::Meta{"first_frame", text("{}", frame)});
  LiveObjects live(queue->device, &described_);
  live.find(queue->id);
  LookUp look_up(live);
  const uint32_t dispatch =
      summarise(std::array{TapedList{list.calls}}, live, &look_up).last_calls[0] - 1;
  ChosenInputs inputs;
  if (room) {
    inputs =
        choose_inputs(dispatch_inputs(list.calls, live), {settings_.snapshots.image_limit, *room});
    save_contents(queue, live, inputs.uses);
  } else {
    inputs.plan.gaps.push_back({GapKind::Unsupported, 0, ObjectId::None,
                                "the submission cannot be split before this dispatch"});
    inputs.plan.unreplayable = {dispatch};
  }
  number(inputs.plan);
  LiveHost(*journal_, work_on(queue->device), copier_for(queue), live).play({}, inputs.plan);
  for (Copy& copy : inputs.plan.copies)
    std::tie(copy.after, copy.reader) = std::pair(dispatch - 1, dispatch);
  for (Gap& gap : inputs.plan.gaps) gap.call = dispatch;
  write(live.take_descriptors());
  write_work(steps::Submission{queue->id, {list}, std::move(inputs.plan)});
  journal_->drain();
  stop();
  return inputs.bytes;
}

void Capture::restart() {
  described_.forget_all();
  initial_ = InitialContents(settings_.budget);
  pages_ = {};
  offered_.clear();
  ended_queries_.clear();
  structures_.forget_all();
  journal_->write(steps::Restart{});
}

PlaceInCapture Capture::queue_call(const ObjectPtr& queue, ByteView encoded) {
  write_open_markers(queue);
  return write_work(steps::QueueCall{queue->id, Bytes(encoded.begin(), encoded.end())});
}

void Capture::present(const ObjectPtr& queue, ObjectId back_buffer) {
  const MutedDebugLayer muted(queue->device->real_as<ID3D12Device>());
  LiveObjects live(queue->device, &described_);
  live.find(queue->id);
  write_open_markers(queue);
  steps::Present record{queue->id, back_buffer};
  const TrackedResource* image = live.resource(back_buffer);
  const CheckpointFilter& filter = settings_.filter;
  if (image && allows_checkpoint(filter, CopyKind::Present, back_buffer, live) &&
      allows_markers(filter, open_marker_names(*queue->as<Queue>())) &&
      allows_shader(filter, nullptr)) {
    ResourceUse use;
    use.parts.add({0, 1});
    save_contents(queue, live, {{back_buffer, use}});
    const Region region = whole_subresource(back_buffer, image->info.desc, 0);
    if (auto copy = copy_from(*image, region, image->state, type_of(queue))) {
      copy->kind = CopyKind::Present;
      record.plan.copies.push_back(*copy);
    } else {
      record.plan.gaps.push_back(copy.error());
    }
  }
  write_changes();
  number(record.plan);
  write_work(record);

  DeviceWork& work = work_on(queue->device);
  LiveHost(*journal_, work, queue, live).play({}, record.plan);
  initial_.forget(back_buffer);  // A swap chain may discard what it shows.
  finish_step(work);
}

void Capture::gap(GapKind kind, std::string reason) {
  journal_->write(steps::Missed{{kind, 0, ObjectId::None, std::move(reason)}});
}

void Capture::forget_device(ObjectId device) {
  journal_->drain();
  devices_.erase(device);
}

void Capture::stop() {
  described_.forget_all();
  devices_.clear();
}

DeviceWork& Capture::work_on(const ObjectPtr& device) {
  auto& work = devices_[device->id];
  if (!work) work = std::make_shared<DeviceWork>(device, settings_.budget, Ordering::Strict);
  return *work;
}

void Capture::write_open_markers(const ObjectPtr& queue) {
  const auto [known, is_first] = knows_markers_.try_emplace(queue->id, false);
  if (std::exchange(known->second, true)) return;
  const steps::OpenMarkers open{queue->id, open_markers(*queue->as<Queue>())};
  if (!is_first || !open.markers.empty()) write(open);
}

void Capture::write_messages(MutedDebugLayer& layer) {
  if (layer.is_heard() && !std::exchange(heard_debug_layer_, true))
    journal_->write(steps::Meta{"debug_layer", "heard"});
  if (const steps::Messages messages = layer.take(); !messages.all.empty()) write(messages);
}

void Capture::write_changes() {
  for (const ObjectId destroyed : described_.write_changes(*journal_)) {
    initial_.forget(destroyed);
    pages_.forget(destroyed);
    offered_.erase(destroyed);
  }
}

void Capture::save_contents(const ObjectPtr& queue, LiveObjects& live, const Uses& uses) {
  std::map<ObjectId, RangeSet> saved;
  save_contents(queue, live, uses, saved);
}

void Capture::save_contents(const ObjectPtr& queue, LiveObjects& live, const Uses& uses,
                            std::map<ObjectId, RangeSet>& saved) {
  steps::Contents by_cpu;
  steps::Contents by_gpu;
  for (auto [id, use] : uses) {
    Object& object = *live.find(id);
    Resource& resource = *object.as<Resource>();
    if (use.offered_from) {
      uint64_t& kept_from =
          offered_.try_emplace(id, resource.tracked.info.desc.Width).first->second;
      use.parts.add({*use.offered_from, kept_from});
      kept_from = std::min(kept_from, *use.offered_from);
    }
    const auto [before, is_first] = saved.try_emplace(id);
    if (is_mappable_buffer(resource.tracked.info)) {
      save_cpu_writes(queue, live, object, use, before->second, by_cpu.plan);
      for (const Range& range : use.parts.ranges()) before->second.add(range);
    } else if (resource.tracked.info.reserved) {
      const steps::Tiles changes = save_tiles(described_.describe(object.shared_from_this()), use,
                                              live, initial_, by_gpu.plan);
      if (!changes.mappings.empty()) write(changes);
    } else {
      if (is_first && (resource.stale.exchange(false) || resource.shared)) initial_.forget(id);
      initial_.add_unknown(resource.tracked, use, by_gpu.plan);
    }
  }
  if (!by_cpu.plan.copies.empty()) write(by_cpu);

  // No other type of queue can move a texture out of a compute queue's layout.
  steps::Contents by_compute;
  const auto needs_compute = [](const Copy& copy) {
    return list_type_for(copy.layouts) == D3D12_COMMAND_LIST_TYPE_COMPUTE;
  };
  std::ranges::copy_if(by_gpu.plan.copies, std::back_inserter(by_compute.plan.copies),
                       needs_compute);
  std::erase_if(by_gpu.plan.copies, needs_compute);
  copy_contents(queue, copier_for(queue), live, uses, std::move(by_gpu));
  if (type_of(queue) == D3D12_COMMAND_LIST_TYPE_COMPUTE)
    return copy_contents(queue, queue, live, uses, std::move(by_compute));
  // Nor can it use one, though an unbounded range reaches it. It is copied at a later use.
  for (const Copy& copy : by_compute.plan.copies) initial_.forget(copy.region.resource);
}

void Capture::copy_contents(const ObjectPtr& queue, const ObjectPtr& copier, LiveObjects& live,
                            const Uses& uses, steps::Contents contents) {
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
  const bool may_wait = !is_blocked(copier);
  split_for_budget(plan, may_wait ? std::min(settings_.budget, kBulkBatch) : settings_.budget,
                   {may_wait});
  number(plan);
  write(contents);
  for (Copy& copy : plan.copies) take_states(copy, *as_it_stands(copy));
  LiveHost host(*journal_, work_on(queue->device), copier, live);
  if (!plan.splits.empty()) host.most_in_flight = kBulkInFlight;
  host.play({}, plan);
}

void Capture::save_cpu_writes(const ObjectPtr& queue, LiveObjects& live, Object& buffer,
                              const ResourceUse& use, const RangeSet& saved, Plan& plan) {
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
    plan.copies.push_back(
        {++last_contents_, CopyKind::CpuWrite, {info.id, 0, write.offset, write.bytes.size()}});
    spend(cost_in_capture(plan.copies.back()));
    journal_->write_data(plan.copies.back(), std::move(write.bytes));
  }
}

void Capture::number(Plan& plan) {
  // The checkpoint of its run comes behind each sifted copy.
  auto sifted = plan.sifted.begin();
  for (Copy& copy : plan.copies) {
    for (; sifted != plan.sifted.end() && sifted->after <= copy.after; ++sifted)
      sifted->id = ++last_checkpoint_;
    if (copy.kind == CopyKind::Predicate) continue;
    copy.id = ++(is_checkpoint(copy.kind) ? last_checkpoint_ : last_contents_);
    spend(cost_in_capture(copy));
  }
  plan.sifted.erase(sifted, plan.sifted.end());  // A limit has left their runs out.
  if (std::ranges::contains(plan.gaps, GapKind::CaptureLimit, &Gap::kind)) room_ = 0;
}

void Capture::finish_step(DeviceWork& work) {
  if (const uint64_t peak = work.player().readback().peak(); peak > peak_) {
    peak_ = peak;
    journal_->write(steps::Meta{"peak_readback", text("{}", peak)});
  }
  // A process may end at any time, and gives its other threads no chance to finish.
  if (settings_.whole_run) journal_->drain_reads();
}

}  // namespace fp::record
