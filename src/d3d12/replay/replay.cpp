#include "d3d12/replay/replay.h"

#include <algorithm>
#include <utility>

#include "d3d12/api/calls.h"
#include "d3d12/plan/initial_contents.h"
#include "d3d12/plan/stall.h"
#include "d3d12/player/breadcrumbs.h"
#include "d3d12/player/player.h"
#include "d3d12/player/removal.h"
#include "d3d12/replay/addressed_calls.h"
#include "format/capture_settings.h"

namespace fp {
namespace {

// What is left puts back bytes that no replay could compute.
Plan without_checkpoints(Plan plan) {
  std::erase_if(plan.copies, [](const Copy& copy) { return is_checkpoint(copy.kind); });
  plan.splits.clear();
  return plan;
}

D3D12_COMMAND_LIST_TYPE type_of(ID3D12CommandQueue* queue) {
  D3D12_COMMAND_QUEUE_DESC desc;
  return queue->GetDesc(&desc)->Type;
}

class Replay : public StepRunner, private PlayerHost {
 public:
  Replay(StepSource& source, ID3D12Device* device, ReplayObserver& observer,
         const ReplayOptions& options)
      : source_(source),
        options_(options),
        observer_(observer),
        gpu_(device, hidden_),
        player_(gpu_, CaptureSettings{}.budget) {
    step(steps::Restart{});
    check(device->CreateFence(0, D3D12_FENCE_FLAG_NONE, fence_.iid(), fence_.out()),
          "making a fence");
  }

  void run(const Step& next) override {
    events_ = next.events;
    addressed_->follow(next);
    next.visit([&](const auto& body) { step(body); });
  }

  void run(const steps::Submission& submission, std::vector<int64_t> events) override {
    events_ = std::move(events);
    step(submission);
  }

  bool stalled() const override { return stalled_; }

 private:
  // Each submission finishes before the next starts, so signals and waits have nothing to order.
  void step(const auto& body) {
    if constexpr (requires { objects_->add(body); }) objects_->add(body);
  }

  void step(const steps::Restart&) {
    addressed_.reset();
    objects_.emplace(gpu_.device(), source_, options_.overlapping);
    addressed_.emplace(gpu_, *objects_, source_, std::bind_front(&Replay::run_now, this),
                       std::bind_front(&ReplayObserver::unwritten, &observer_));
    ended_queries_.clear();
    query_sums_.clear();
  }

  void step(const steps::Destroyed& body) {
    ended_queries_.erase(body.id);
    objects_->add(body);
  }

  void step(const steps::Structure& body) { addressed_->add(body); }

  void step(const steps::Tiles& body) {
    objects_->map_tiles(body, own_queue());
    finish(own_queue());
  }

  void step(const steps::Contents& body) {
    if (body.plan.copies.empty()) return;
    if (const Copy& first = body.plan.copies[0]; first.kind != CopyKind::CpuWrite)
      return play(own_queue(list_type_for(first.layouts)), {}, body.plan);
    for (const Copy& copy : body.plan.copies) write_mapped(copy);
  }

  void step(const steps::Submission& body) {
    std::vector<PlayedList> lists;
    lists.reserve(body.lists.size());
    for (const steps::List& list : body.lists) lists.push_back({list.calls});
    ID3D12CommandQueue* const queue = objects_->use_queue(body.queue);
    play_first_barriers();
    addressed_->start(body, options_.checkpoints && options_.own_records);
    if (options_.breadcrumbs) marks_.emplace(gpu_, type_of(queue));
    submission_ = &body;
    finished_calls_ = issued_calls_ = 0;
    observer_.starts(body, queue, addressed_->stored());
    play(queue, lists, chosen(body.plan));
    observer_.finished(body, queue);
    addressed_->finish();
    if (const auto last = std::exchange(last_issued_, {})) last_finished_ = named(*last);
    submission_ = nullptr;
    marks_.reset();
  }

  void step(const steps::Present& body) {
    play(objects_->use_queue(body.queue), {}, chosen(body.plan));
  }

  Plan chosen(const Plan& plan) const {
    if (options_.checkpoints) return plan;
    Plan bare = without_checkpoints(plan);
    if (!options_.undefined_contents)
      std::erase_if(bare.copies, [](const Copy& copy) { return copy.kind == CopyKind::Undefined; });
    return bare;
  }

  void play_first_barriers() {
    for (const auto type : {D3D12_COMMAND_LIST_TYPE_DIRECT, D3D12_COMMAND_LIST_TYPE_COMPUTE}) {
      if (const Bytes barriers = objects_->take_first_barriers(type); !barriers.empty())
        play(own_queue(type), std::array{PlayedList{barriers}}, {});
    }
  }

  ID3D12CommandQueue* own_queue(D3D12_COMMAND_LIST_TYPE type = D3D12_COMMAND_LIST_TYPE_DIRECT) {
    Com<ID3D12CommandQueue>& queue = own_queues_[type];
    const D3D12_COMMAND_QUEUE_DESC desc{type};
    if (!queue)
      check(gpu_.device()->CreateCommandQueue(&desc, queue.iid(), queue.out()), "making a queue");
    return queue.get();
  }

  void play(ID3D12CommandQueue* queue, std::span<const PlayedList> lists, const Plan& plan) {
    play_first_barriers();
    queue_ = queue;
    plan_ = &plan;
    player_.play(type_of(queue), lists, plan, *this);
  }

  void run_now(const std::function<void(ID3D12GraphicsCommandList*)>& record) {
    const OwnList own(gpu_, D3D12_COMMAND_LIST_TYPE_DIRECT);
    record(own.list.get());
    check(own.list->Close(), "closing a command list");
    ID3D12CommandList* const closed = own.list.get();
    own_queue()->ExecuteCommandLists(1, &closed);
    finish(own_queue());
  }

  void write_mapped(const Copy& copy) {
    const std::optional<Bytes> bytes = bytes_for(copy);
    const ResourceInfo* info = objects_->resource(copy.region.resource);
    if (!bytes || !info) return;
    const uint64_t offset = copy.region.first;
    if (!is_mappable_buffer(*info) || offset > info->desc.Width ||
        bytes->size() > info->desc.Width - offset) {
      bad_input("the capture is damaged: contents {} do not fit their buffer", copy.id);
    }
    auto* buffer = static_cast<ID3D12Resource*>(object(info->id));
    std::ranges::copy(*bytes, map_buffer(buffer, &kNoBytes) + offset);
    const D3D12_RANGE written{offset, offset + bytes->size()};
    buffer->Unmap(0, &written);
  }

  void* object(ObjectId id) override { return objects_->object(id); }
  uint64_t address(uint64_t address) override { return objects_->address(address); }
  uint64_t gpu_handle(uint64_t handle) override { return objects_->gpu_handle(handle); }

  bool reads(const Copy& copy) override { return is_checkpoint(copy.kind); }

  std::optional<Bytes> bytes_for(const Copy& copy) override {
    if (copy.kind == CopyKind::Input && copy.read_only) return std::nullopt;  // An upload heap.
    if (is_checkpoint(copy.kind)) return observer_.replacement(copy);
    return source_.contents(copy.id);
  }

  void read_failed(const Copy& copy, const std::string& why) override {
    observer_.unread(copy, why);
  }
  void write_failed(const Copy& copy, const std::string& why) override {
    observer_.unwritten(copy, why);
  }

  Objects& objects() override { return addressed_->stored(); }

  const api::Call* adapt(ID3D12GraphicsCommandList* list, const Action& action,
                         const api::Call& call) override {
    if (action.kind != ActionKind::State && plan_->is_left_out(action.number)) return nullptr;
    const auto& [heap, type, indices, begun_by] = action.queries;
    if (action.kind == ActionKind::EndQuery) ended_queries_[heap].add(indices);
    // A runtime may wait for ever for a query of an earlier frame. The results are put back anyway.
    if (action.kind == ActionKind::ResolveQueries && !ended_queries_[heap].missing(indices).empty())
      return nullptr;
    return addressed_->adapt(list, action, call);
  }

  void before(ID3D12GraphicsCommandList* list, const Action& action) override {
    if (submission_) observer_.before(list, action.number);
  }

  void after(ID3D12GraphicsCommandList* list, const Action& action) override {
    issued_calls_ = action.number + 1;
    if (submission_ && is_gpu_work(action.kind)) last_issued_ = {action.number, action.call.id};
    if (submission_) observer_.after(list, action.number);
    if (uses_driver_memory(action)) wait_for_writes(list);
    if (marks_) marks_->mark(list, action);
  }

  void make_room(uint64_t) override {}
  void wait_for_batches() override {}
  QuerySums& query_sums() override { return query_sums_; }

  void submit(Batch batch) override {
    if (batch.lists.empty()) return;
    running_ = std::move(batch);
    queue_->ExecuteCommandLists(running_.lists.size(), running_.lists.data());
    finish(queue_);
    finished_calls_ = issued_calls_;
    const Batch done = std::exchange(running_, {});
    for (const auto& [copy, index] : done.reads)
      done.transfers->show(index, [&](ByteView bytes) { observer_.found(copy, bytes); });
  }

  void finish(ID3D12CommandQueue* queue) {
    const HRESULT signalled = queue->Signal(fence_.get(), ++submitted_);
    const auto is_removed = [&] { return FAILED(gpu_.device()->GetDeviceRemovedReason()); };
    if (!is_removed()) check(signalled, "signalling a fence");
    std::optional<uint32_t> mark;
    bool done = false;
    while (!done && !is_removed() && std::exchange(mark, marked_calls()) != marked_calls()) {
      done = wait_for_fence(fence_.get(), submitted_, options_.watchdog);
    }
    stalled_ = !done || is_removed();
    if (stalled_) runtime_failed("{}", report_of_stall());
  }

  uint32_t marked_calls() const { return marks_ ? marks_->finished_calls() : 0; }

  NamedEvent named(NumberedCall call) const {
    return {events_.at(call.number), std::string(api::call_name(call.id))};
  }

  std::string report_of_stall() const {
    auto [cause, detail] = cause_of_stall(gpu_.device(), options_.watchdog);
    if (!submission_) return stall_report(cause, last_finished_, {}, detail);
    const auto [last, first] =
        around_stall(*submission_, std::max(finished_calls_, marked_calls()));
    if (!marks_) {
      detail += text("{}Some of the events that follow may have finished too; --breadcrumbs tells.",
                     detail.empty() ? "" : "\n  ");
    }
    return stall_report(cause, last ? named(*last) : last_finished_,
                        first ? named(*first) : NamedEvent{}, detail);
  }

  StepSource& source_;
  const ReplayOptions& options_;
  ReplayObserver& observer_;
  HiddenReferences hidden_{0};
  Gpu gpu_;
  Player player_;
  std::optional<ReplayedObjects> objects_;
  std::optional<AddressedCalls> addressed_;
  std::map<D3D12_COMMAND_LIST_TYPE, Com<ID3D12CommandQueue>> own_queues_;
  Com<ID3D12Fence> fence_;
  uint64_t submitted_ = 0;
  ID3D12CommandQueue* queue_ = nullptr;
  const Plan* plan_ = nullptr;
  EndedQueries ended_queries_;
  QuerySums query_sums_;

  Batch running_;
  std::optional<Breadcrumbs> marks_;
  const steps::Submission* submission_ = nullptr;
  std::vector<int64_t> events_;
  uint32_t issued_calls_ = 0;
  uint32_t finished_calls_ = 0;
  std::optional<NumberedCall> last_issued_;
  NamedEvent last_finished_;  // Before this submission.
  bool stalled_ = false;
};

}  // namespace

std::shared_ptr<StepRunner> DeviceTarget::make_runner(StepSource& source, ReplayObserver& observer,
                                                      const ReplayOptions& options) const {
  return {new Replay(source, device_, observer, options), [](StepRunner* ended) {
            if (!ended->stalled()) delete ended;
          }};
}

void replay(StepSource& source, const ReplayTarget& target, ReplayObserver& observer,
            const ReplayOptions& options) {
  const std::shared_ptr<StepRunner> runner = target.make_runner(source, observer, options);
  source.rewind();
  while (observer.wants_more()) {
    const std::optional<Step> next = source.next();
    if (!next) break;
    observer.reached(*next);
    runner->run(*next);
  }
}

}  // namespace fp
