#include "d3d12/record/capture.h"

#include <algorithm>

#include "base/free_memory.h"
#include "base/text.h"
#include "capture/budget.h"
#include "capture/checkpoint_filter.h"
#include "d3d12/api/calls.h"
#include "d3d12/interpret/subresources.h"
#include "d3d12/plan/capture_limit.h"
#include "d3d12/plan/copies.h"
#include "d3d12/plan/dispatch_inputs.h"
#include "d3d12/record/captured_submission.h"
#include "d3d12/record/queue_markers.h"

namespace fp::record {
namespace {

CaptureSettings within_free_memory(CaptureSettings settings) {
  if (!settings.budget_is_given) settings.budget = budget_within(free_memory(), settings.budget);
  return settings;
}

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
  for (const SubmittedList& list : lists) note_rules(*list.tape);
  auto submission = std::make_shared<CapturedSubmission>(*this, queue, lists, were_held, submitted);
  if (submission->run() == CapturedSubmission::Progress::Submitted) return;
  catch_up();
  submission->keep_spare_lists();
  behind_ =
      submitter_.start([submission]() mutable { std::exchange(submission, {})->submit_behind(); });
  behind_on_ = &tools_on(queue->device);
  submitted = true;
}

void Capture::note_rules(const Tape& tape) {
  if (const auto row = tape.edits ? rules_.add(tape.edits->rules) : std::nullopt)
    journal_->write(*row);
}

void Capture::catch_up() noexcept {
  if (!behind_.valid()) return;
  try {
    behind_.get();
    finish_step(*behind_on_);
  } catch (const std::exception& error) {
    failure_ = error.what();
  }
}

std::string Capture::failure() { return failure_.empty() ? journal_->failure() : failure_; }

void Capture::pass_on(const ObjectPtr& queue, const std::vector<SubmittedList>& lists) {
  LiveObjects live(queue->device, nullptr);
  live.find(queue->id);
  LiveHost host(*journal_, work_on(queue->device), queue, live);
  host.keep_builds(lists);
  host.keep_edits(lists);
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
  live.write_descriptors(*journal_);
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
  if (image &&
      allows_checkpoint(filter, CopyKind::Present, [&] { return live.name(back_buffer); }) &&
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
  catch_up();
  described_.forget_all();
  devices_.clear();
}

DeviceWork& Capture::work_on(const ObjectPtr& device) {
  catch_up();
  return tools_on(device);
}

DeviceWork& Capture::tools_on(const ObjectPtr& device) {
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
