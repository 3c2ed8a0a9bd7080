#include "vulkan/record/capture.h"

#include "base/error.h"
#include "base/free_memory.h"
#include "base/thread_pool.h"
#include "capture/budget.h"
#include "capture/guard.h"

namespace fp::vk {
namespace {

constexpr std::chrono::seconds kPatienceForOtherQueues{10};
constexpr uint64_t kLeastCopyCost = 4096;

}  // namespace

StepList opening_steps(uint64_t first_frame) {
  StepList steps;
  steps.add(steps::Meta{"api", std::string(kVulkanApi)});
  steps.add(steps::Meta{"first_frame", text("{}", first_frame)});
  return steps;
}

class Capture::ReadingHost : public PlayHost {
 public:
  using Writer = void (Capture::*)(const std::shared_ptr<Batch>&, const MappedReads&);
  ReadingHost(Capture& capture, Writer writer) : capture_(capture), writer_(writer) {}

  std::shared_ptr<Batch> last() const { return capture_.last_batch_.lock(); }

 private:
  void copy(Player& player, std::span<const Copy> copies) override { player.read(copies); }

  void submitted(std::shared_ptr<Batch> batch) override {
    capture_.last_batch_ = batch;
    capture_.journal_->post(
        batch, std::bind_front(writer_, &capture_, batch, capture_.mapped_reads(*batch)));
  }

  Capture& capture_;
  Writer writer_;
};

Capture::Capture(const CaptureSettings& settings, const std::filesystem::path& spool,
                 uint64_t first_frame, Trail* trail)
    : settings_(settings),
      trail_(trail),
      budget_(settings.budget_is_given ? settings.budget
                                       : budget_within(free_memory(), settings.budget)),
      room_(settings.capture_limit),
      journal_(std::make_shared<Journal>(spool)) {
  StepList steps = opening_steps(first_frame);
  steps.add(steps::Meta{"budget", text("{}", budget_)});
  if (settings.whole_run) steps.add(steps::Meta{"whole_run", "1"});
  journal_->write(std::move(steps));
  collect_deaths(true);
}

Capture::~Capture() {
  collect_deaths(false);
  journal_->stop();
  for (LiveDevice* device : devices_) device->toolkit.staging.free_idle();
  // Freeing what describes a large frame takes milliseconds, and needs no driver.
  record::guarded([&] { lasting_threads().post([gone = Objects(std::move(objects_))] {}); });
}

void Capture::gap(GapKind kind, std::string reason) {
  journal_->write(steps::Missed{{.kind = kind, .reason = std::move(reason)}});
}

void Capture::wait_for_gpu() {
  const std::shared_ptr<Batch> last = last_batch_.lock();
  is_blocked_ = last && last->wait(is_blocked_ ? std::chrono::seconds() : kPatience) == VK_TIMEOUT;
}

// The queues take turns, so that events stand in the order in which they ran.
void Capture::start_work(LiveQueue& queue) {
  for (const ObjectId dead : objects_.note_deaths()) {
    planner_.forget(dead);
    journal_->post(nullptr, [this, dead] { mapped_.forget(dead); });
  }
  if (const auto last = last_batch_.lock(); is_blocked_ || (last && &last->queue() != &queue))
    wait_for_gpu();
  LiveDevice& device = *queue.device;
  if (!devices_.insert(&device).second) return;
  for (const uint64_t key : device.queues.keys()) {
    const std::shared_ptr<LiveQueue> other = device.queues.find(key);
    if (other.get() == &queue || !other->has_had_work || other->is_blocked) continue;
    const auto marker = std::make_shared<Batch>(device.toolkit, *other);
    marker->submit({}, {});
    if (marker->wait(kPatienceForOtherQueues) == VK_TIMEOUT)
      gap(GapKind::UnmetWait, "work from before the capture was still running on another queue");
  }
}

void Capture::number(Plan& plan) {
  std::optional<uint32_t> first_left_out;
  std::erase_if(plan.copies, [&](const Copy& copy) {
    if (!is_checkpoint(copy.kind)) return false;
    const uint64_t cost = std::max(
        shape_of(objects_.resource(copy.region.resource), copy.region).bytes(), kLeastCopyCost);
    const bool fits = cost <= room_;
    room_ = fits ? room_ - cost : 0;
    if (!fits && !first_left_out) first_left_out = copy.owner;
    return !fits;
  });
  if (first_left_out) {
    plan.gaps.push_back({GapKind::CaptureLimit, *first_left_out, ObjectId::None,
                         "the capture has reached its limit, so no more checkpoints are taken"});
  }
  for (Copy& copy : plan.copies) copy.id = is_checkpoint(copy.kind) ? ++checkpoints_ : ++contents_;
}

// A shader that follows addresses has checkpoints of mapped buffers that it may never touch, and
// which the program is free to fill for its next frame.
bool Capture::may_race_with_program(const Plan& plan) {
  return std::ranges::any_of(plan.copies, [&](const Copy& copy) {
    if (copy.kind != CopyKind::Output || !copy.inferred) return false;
    const Object& resource = objects_.resource(copy.region.resource);
    return resource.is_buffer() && resource.place.memory &&
           memory_range(resource, {}).memory->changes_unseen;
  });
}

void Capture::write_work(const auto& step) {
  journal_->write(step);
  journal_->post(nullptr, [this] { ++journal_->works; });
  ++works_;
}

void Capture::submit(const QueueWork& work, bool is_met, Submitted& submitted) {
  LiveQueue& queue = *work.queue;
  start_work(queue);
  if (!is_met) {
    gap(GapKind::UnmetWait,
        "a submission was passed on before its wait was met, so it may have read something that "
        "was written later");
  }
  if (const auto row = work.edited ? rules_.add(work.edited->rules) : std::nullopt)
    journal_->write(*row);
  step::Submission submission = objects_.describe(work);
  room_ -= std::min<uint64_t>(room_, submission.calls.size());
  Planned planned = planner_.plan(submission.queue, submission.calls);
  number(planned.plan);
  submission.plan = std::move(planned.plan);
  journal_->write(objects_.take_steps());

  PlayOptions options{.budget = budget_, .may_split = is_met && !is_blocked_, .kept = work.edited};
  std::vector<SemaphoreUse> waits = real_semaphores(work.waits);
  if (!planned.buffers.empty()) {
    read_buffers(queue, std::move(planned.buffers), options, std::exchange(waits, {}));
    submitted = Submitted::Waits;
  }
  std::shared_ptr<TrailWork> followed;
  if (trail_) {
    followed = trail_->follow(work);
    followed->journal = journal_;
    followed->place = works_;
    options.marks = followed->marks;
    trail_->add(followed);
  }
  write_work(submission);
  ReadingHost host(*this, &Capture::write_copies);
  Player player(queue.device->toolkit, queue, objects_, host, options);
  try {
    player.wait_for(waits);
    player.play(submission.calls, submission.plan);
    player.finish(real_semaphores(work.signals));
  } catch (const std::exception&) {
    if (player.has_submitted()) submitted = Submitted::Part;
    if (followed) trail_->ends_with(*followed, nullptr);
    throw;
  }
  submitted = Submitted::All;
  if (followed) trail_->ends_with(*followed, host.last());
  is_blocked_ |= !is_met || !player.may_split();
  for (const Region& region : planned.unseen) {
    const Object& buffer = objects_.resource(region.resource);
    if (!buffer.place.memory) continue;
    journal_->post(nullptr, [this, place = MappedBytes::Place(buffer, region.first), region] {
      mapped_.forget(place, region.count);
    });
  }
  if (const uint64_t peak = queue.device->toolkit.staging.peak(); peak > peak_)
    journal_->write(steps::Meta{"peak_readback", text("{}", peak_ = peak)});
  if (!is_blocked_ && may_race_with_program(submission.plan)) wait_for_gpu();
  // A whole run ends with its process, which may be at any time.
  if (settings_.whole_run && !is_blocked_ && !journal_->drain())
    runtime_failed("the GPU finished nothing for two minutes");
}

void Capture::read_buffers(LiveQueue& queue, std::vector<Copy> buffers, const PlayOptions& options,
                           std::span<const SemaphoreUse> waits) {
  ReadingHost host(*this, &Capture::write_contents);
  Player player(queue.device->toolkit, queue, objects_, host, options);
  player.wait_for(waits);
  player.read(buffers);
  player.finish();
}

Capture::MappedReads Capture::mapped_reads(const Batch& batch) const {
  MappedReads all;
  for (size_t index = 0; index < batch.reads.size(); ++index) {
    const Region& region = batch.reads[index].copy.region;
    const Object& resource = objects_.resource(region.resource);
    if (resource.is_buffer() && resource.place.memory && resource.place.memory->changes_unseen)
      all.emplace_back(index, MappedBytes::Place(resource, region.first));
  }
  return all;
}

// Of mapped memory, only the runs that have changed become copies.
void Capture::write_contents(const std::shared_ptr<Batch>& batch, const MappedReads& mapped) {
  std::deque<Batch::Read> kept;
  auto next = mapped.begin();
  for (size_t index = 0; index < batch->reads.size(); ++index) {
    const Batch::Read& read = batch->reads[index];
    const MappedBytes::Place* const place =
        next != mapped.end() && next->first == index ? &next++->second : nullptr;
    if (!place || !read.failure.empty()) {
      kept.push_back(read);
      continue;
    }
    for (const auto [first, end] : mapped_.changes(*place, read.staged.bytes())) {
      Batch::Read& part = kept.emplace_back(read);
      part.copy.region.first += first;
      part.staged.offset += first;
      part.copy.region.count = part.staged.size = end - first;
    }
  }
  step::Contents contents;
  for (Batch::Read& read : kept) {
    read.copy.id = ++contents_;
    contents.plan.copies.push_back(read.copy);
  }
  batch->reads = std::move(kept);
  if (batch->reads.empty()) return;
  journal_->spool().make_now(0, [&](SpoolChunks& out) { record::add_step(out, contents); });
  journal_->write_reads(batch);
}

void Capture::write_copies(const std::shared_ptr<Batch>& batch, const MappedReads& mapped) {
  for (const auto& [index, place] : mapped) {
    const Batch::Read& read = batch->reads[index];
    if (!read.failure.empty()) {
      mapped_.forget(place, read.copy.region.count);
    } else if (read.copy.kind != CopyKind::Input) {
      mapped_.set(place, read.staged.bytes());
    }
  }
  journal_->write_reads(batch);
}

void Capture::present(LiveQueue& queue, const ObjectPtr& image,
                      std::span<const SemaphoreUse> waits) {
  start_work(queue);
  objects_.describe(queue);
  step::Present present{.queue = queue.object->id, .image = objects_.describe(image).id};
  present.plan = planner_.plan_present(present.queue, *image);
  number(present.plan);
  journal_->write(objects_.take_steps());
  write_work(present);
  if (present.plan.copies.empty()) return;
  ReadingHost host(*this, &Capture::write_copies);
  Player player(queue.device->toolkit, queue, objects_, host, {});
  player.wait_for(waits);
  player.play({}, present.plan);
  player.finish(waits);
  if (settings_.whole_run && !is_blocked_) journal_->drain();
}

void Capture::queue_call(LiveQueue& queue, Bytes call) {
  objects_.describe(queue);
  planner_.follow_queue_call(queue.object->id, call);
  journal_->write(objects_.take_steps());
  write_work(step::QueueCall{queue.object->id, std::move(call)});
}

void Capture::missed_work(const QueueWork& work) {
  for (const auto& of_list : work.transitions) {
    for (const Barrier& each : of_list->barriers) objects_.note_layouts(*each.what.resource);
  }
  planner_.forget_contents();
  devices_.erase(work.queue->device);
  journal_->post(nullptr, [this] { mapped_ = {}; });
}

void Capture::wait_for_copies_of(ObjectId id) {
  if (objects_.find(id)) wait_for_gpu();
}

void Capture::forget_device(LiveDevice& device) {
  journal_->drain();
  devices_.erase(&device);
}

}  // namespace fp::vk
