#include "d3d12/record/capture.h"

#include <algorithm>

#include "d3d12/api/calls.h"
#include "d3d12/record/reserved_resources.h"
#include "d3d12/timeline/budget.h"
#include "d3d12/timeline/checkpoint_filter.h"
#include "d3d12/timeline/copies.h"
#include "d3d12/timeline/marker_text.h"

namespace fp::record {
namespace {

// Looks up, and so describes, all that a tape names, but translates nothing.
class LookUp : public api::Translator {
 public:
  explicit LookUp(LiveObjects& live) : live_(live) {}

  void* object(ObjectId id) override {
    live_.find(id);
    return api::pointer_for<void>(id);
  }
  uint64_t address(uint64_t address) override {
    live_.locate(address);
    return address;
  }
  uint64_t gpu_handle(uint64_t handle) override {
    live_.live_handle(handle);
    return handle;
  }

 private:
  LiveObjects& live_;
};

std::vector<PlayedList> played_lists(const std::vector<SubmittedList>& lists) {
  std::vector<PlayedList> played;
  played.reserve(lists.size());
  for (const SubmittedList& list : lists) {
    played.push_back({list.tape->calls.view(), list.tape->incomplete ? list.real : nullptr});
  }
  return played;
}

// A list that gets no copy and no cut need not be recorded again.
bool inserts_between(const Plan& plan, uint32_t first, uint32_t last) {
  const auto any = [&](const auto& sorted, auto after) {
    const auto next = std::ranges::lower_bound(sorted, first, {}, after);
    return next != sorted.end() && std::invoke(after, *next) < last;
  };
  return any(plan.copies, &Copy::after) || any(plan.cuts, &Cut::after);
}

D3D12_COMMAND_LIST_TYPE type_of(const ObjectPtr& queue) { return queue->as<Queue>()->desc.Type; }
bool is_blocked(const ObjectPtr& queue) { return queue && queue->as<Queue>()->blocked; }

}  // namespace

class Capture::Host : public PlayerHost {
 public:
  // With no queue, the work goes to the tool's own.
  Host(Capture& capture, DeviceWork& work, ObjectPtr queue, LiveObjects& live,
       bool* submitted = nullptr)
      : capture_(capture),
        work_(work),
        queue_(std::move(queue)),
        live_(live),
        submitted_(submitted) {}

  void* object(ObjectId id) override {
    const Object* found = live_.find(id);
    return found ? found->real : nullptr;
  }
  uint64_t address(uint64_t address) override { return live_.live_address(address); }
  uint64_t gpu_handle(uint64_t handle) override { return live_.live_handle(handle); }

  bool reads(const Copy&) override { return true; }
  std::optional<Bytes> bytes_for(const Copy&) override { return std::nullopt; }
  void read_failed(const Copy& copy, const std::string& why) override {
    capture_.journal_.write_failure(copy, why);
  }
  void write_failed(const Copy&, const std::string&) override {}
  bool runs(uint32_t, const api::Call&) override { return true; }

  void make_room(uint64_t bytes) override {
    StagingPool& pool = work_.player().readback();
    capture_.journal_.wait_until(
        [&] { return bytes == 0 || pool.in_use() + bytes <= capture_.settings_.budget; });
  }

  void submit(Batch batch) override {
    batch.kept.push_back(live_.holds());
    InFlight work = work_.submit(queue_, std::move(batch));
    if (submitted_) *submitted_ = true;
    capture_.journal_.collect(std::move(work));
  }

 private:
  Capture& capture_;
  DeviceWork& work_;
  ObjectPtr queue_;
  LiveObjects& live_;
  bool* submitted_;
};

Capture::Capture(const CaptureSettings& settings, const std::filesystem::path& spool,
                 uint64_t first_frame)
    : settings_(settings), journal_(spool), described_(journal_), initial_(settings.budget) {
  journal_.write(records::Meta{"first_frame", text("{}", first_frame)});
  if (settings.whole_run) journal_.write(records::Meta{"whole_run", "1"});
  journal_.drain();
}

void Capture::submit(const ObjectPtr& queue, const std::vector<SubmittedList>& lists,
                     bool were_held, bool& submitted) {
  LiveObjects live(queue->device, &described_);
  live.find(queue->id);
  api::Arena arena;
  LookUp look_up(live);
  std::vector<DecodedList> decoded;
  records::Submission record{queue->id};
  for (const SubmittedList& list : lists) {
    decoded.push_back(
        {decode_tape(list.tape->calls.view(), arena, look_up), list.tape->incomplete});
    record.lists.push_back({list.object->id, list.tape->calls.copy()});
  }
  Planned planned = plan_submission({type_of(queue), decoded, settings_, !is_blocked(queue)}, live,
                                    markers_[queue->id]);

  save_contents(queue, live, planned.uses);
  write_changes();
  if (auto changed = live.take_descriptors(); !changed.slots.empty()) journal_.write(changed);
  record.plan = std::move(planned.plan);
  number(record.plan);
  journal_.write(record);

  DeviceWork& work = work_on(queue->device);
  Host host(*this, work, queue, live, &submitted);
  std::vector<PlayedList> played = played_lists(lists);
  uint32_t first = 0;
  for (size_t i = 0; i < lists.size() && !were_held; first += decoded[i++].calls.size()) {
    const uint32_t close = first + decoded[i].calls.size() - 1;
    if (!inserts_between(record.plan, first, close)) played[i].as_is = lists[i].real;
  }
  work.player().play(type_of(queue), played, record.plan, host);
  finish_step(work);
}

void Capture::pass_on(const ObjectPtr& queue, const std::vector<SubmittedList>& lists) {
  LiveObjects live(queue->device, nullptr);
  live.find(queue->id);
  DeviceWork& work = work_on(queue->device);
  Host host(*this, work, queue, live);
  work.player().play(type_of(queue), played_lists(lists), {}, host);
}

void Capture::missed_work(const ObjectPtr& queue) {
  work_on(queue->device).note_foreign_work(queue->id);
  if (described_.empty()) return;
  described_.forget_all();
  initial_ = InitialContents(settings_.budget);
  pages_ = {};
  journal_.write(records::Restart{});
}

void Capture::queue_call(const ObjectPtr& queue, ByteView encoded) {
  api::Arena arena;
  api::Translator untranslated;
  ByteReader in(encoded);
  const api::Call call = api::decode(in, arena, untranslated);
  std::vector<std::string>& markers = markers_[queue->id];
  if (const auto* marker = call.as<api::queue::BeginEvent>()) {
    markers.push_back(marker_text(marker->Metadata, view_bytes(marker->pData, marker->Size)));
  } else if (call.as<api::queue::EndEvent>() && !markers.empty()) {
    markers.pop_back();
  }
  journal_.write(records::QueueCall{queue->id, Bytes(encoded.begin(), encoded.end())});
}

void Capture::present(const ObjectPtr& queue, ObjectId back_buffer) {
  LiveObjects live(queue->device, &described_);
  live.find(queue->id);
  records::Present record{queue->id, back_buffer};
  const TrackedResource* image = live.resource(back_buffer);
  const CheckpointFilter& filter = settings_.filter;
  if (image && allows_checkpoint(filter, CopyKind::Present, back_buffer, live) &&
      allows_markers(filter, markers_[queue->id]) && allows_shader(filter, nullptr)) {
    ResourceUse use{.at_start = image->state};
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
  journal_.write(record);

  DeviceWork& work = work_on(queue->device);
  Host host(*this, work, queue, live);
  work.player().play(type_of(queue), {}, record.plan, host);
  initial_.forget(back_buffer);  // A swap chain may discard what it shows.
  finish_step(work);
}

void Capture::gap(GapKind kind, std::string reason) {
  journal_.write(records::Missed{{kind, 0, ObjectId::None, std::move(reason)}});
}

void Capture::forget_device(ObjectId device) {
  journal_.drain();
  devices_.erase(device);
}

void Capture::stop() {
  described_.forget_all();
  devices_.clear();
}

DeviceWork& Capture::work_on(const ObjectPtr& device) {
  auto& work = devices_[device->id];
  if (!work) work = std::make_shared<DeviceWork>(device, settings_.budget);
  return *work;
}

void Capture::write_changes() {
  for (const ObjectId destroyed : described_.write_changes()) {
    initial_.forget(destroyed);
    pages_.forget(destroyed);
  }
}

void Capture::save_contents(const ObjectPtr& queue, LiveObjects& live,
                            const std::map<ObjectId, ResourceUse>& uses) {
  records::Contents by_cpu;
  records::Contents by_gpu;
  for (const auto& [id, use] : uses) {
    Object& object = *live.find(id);
    Resource& resource = *object.as<Resource>();
    if (is_mappable_buffer(resource.tracked.info)) {
      save_cpu_writes(queue, object, use, by_cpu.plan);
    } else if (resource.tracked.info.reserved) {
      save_tiles(described_.describe(object.shared_from_this()), use, live, journal_, initial_,
                 by_gpu.plan);
    } else {
      if (resource.stale.exchange(false) || resource.shared) initial_.forget(id);
      initial_.add_unknown(resource.tracked, use, by_gpu.plan);
    }
  }
  if (!by_cpu.plan.copies.empty()) journal_.write(by_cpu);
  if (by_gpu.plan.copies.empty() && by_gpu.plan.gaps.empty()) return;

  // Only a direct queue can move a resource out of every state.
  const ObjectPtr copier = type_of(queue) == D3D12_COMMAND_LIST_TYPE_DIRECT ? queue : nullptr;
  fit_budget(by_gpu.plan, settings_.budget, {!is_blocked(copier)}, {});
  number(by_gpu.plan);
  journal_.write(by_gpu);
  DeviceWork& work = work_on(queue->device);
  Host host(*this, work, copier, live);
  work.player().play(D3D12_COMMAND_LIST_TYPE_DIRECT, {}, by_gpu.plan, host);
}

void Capture::save_cpu_writes(const ObjectPtr& queue, Object& buffer, const ResourceUse& use,
                              Plan& plan) {
  const ResourceInfo& info = buffer.as<Resource>()->tracked.info;
  if (info.memory.Type == D3D12_HEAP_TYPE_READBACK) return;  // The GPU never reads it.
  if (info.memory.Type != D3D12_HEAP_TYPE_UPLOAD) {
    // Earlier work may still be writing it.
    journal_.collect(work_on(queue->device).submit(queue, {}));
    journal_.drain();
  }
  auto* real = buffer.real_as<ID3D12Resource>();
  void* mapped = nullptr;
  check(real->Map(0, nullptr, &mapped), "mapping a buffer of the program's");
  const std::vector<Range> ranges = use.parts.ranges();
  std::vector<CpuWrite> writes = pages_.changes(info, static_cast<const uint8_t*>(mapped), ranges);
  const D3D12_RANGE nothing{};
  real->Unmap(0, &nothing);
  if (use.written) pages_.forget(info, ranges);

  for (CpuWrite& write : writes) {
    plan.copies.push_back(
        {++last_contents_, CopyKind::CpuWrite, {info.id, 0, write.offset, write.bytes.size()}});
    journal_.write_data(plan.copies.back(), std::move(write.bytes));
  }
}

void Capture::number(Plan& plan) {
  for (Copy& copy : plan.copies) {
    if (copy.kind == CopyKind::Predicate) continue;
    copy.id = ++(is_checkpoint(copy.kind) ? last_checkpoint_ : last_contents_);
  }
}

void Capture::finish_step(DeviceWork& work) {
  if (const uint64_t peak = work.player().readback().peak(); peak > peak_) {
    peak_ = peak;
    journal_.write(records::Meta{"peak_readback", text("{}", peak)});
  }
  // A process may end at any time, and gives its other threads no chance to finish.
  if (settings_.whole_run) journal_.drain();
}

}  // namespace fp::record
