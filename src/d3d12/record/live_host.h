// Gives the player the program's own objects, and its batches to the program's queue.
#pragma once

#include "d3d12/record/debug_layer.h"
#include "d3d12/record/device_work.h"
#include "d3d12/record/live_objects.h"
#include "d3d12/record/stopwatch.h"
#include "d3d12/record/structure_builds.h"
#include "d3d12/record/summed_queries.h"
#include "d3d12/record/trail.h"

namespace fp::record {

std::vector<PlayedList> played_lists(const std::vector<SubmittedList>& lists);

// Whether it needs the player even with no plan: rules have changed it, it builds an acceleration
// structure, or it concerns a query that was split.
inline bool must_be_played(const Tape& tape) {
  return tape.edits || tape.builds || summed_queries().concern(tape);
}

std::vector<TapedList> tapes_of(const std::vector<SubmittedList>& lists);

// By a call's number, what is told its time on the GPU, on another thread.
using TimedCalls = std::map<uint32_t, std::function<void(uint64_t nanoseconds)>>;

class SubmissionTimer;

class LiveHost : public PlayerHost {
 public:
  // With no queue, the work goes to the tool's own.
  LiveHost(Journal& journal, DeviceWork& work, ObjectPtr queue, LiveObjects& live)
      : journal_(journal), work_(work), queue_(std::move(queue)), live_(live) {}
  ~LiveHost() override;

  // The lists get breadcrumbs, and go on the trail.
  void leave_trail(Trail& trail, const std::vector<SubmittedList>& lists, PlaceInCapture place);

  // Keeps the inputs of the lists' acceleration structures, until finish_builds() or play()'s end.
  void keep_builds(const std::vector<SubmittedList>& lists);
  void finish_builds();
  // Keeps what rules have brought into the lists, until they have run.
  void keep_edits(const std::vector<SubmittedList>& lists);

  void play(std::span<const PlayedList> lists, const Plan& plan);
  // For many copies with no lists.
  void copy(const Plan& plan) { work_.player().copy_side_by_side(type(), plan, *this); }

  // Bytes of a buffer, once all that the queue was given has run; or why they cannot be had.
  std::expected<Bytes, std::string> read_now(const Region& region);

  // Whether it needs to see none of the calls, so that the lists can be recorded side by side.
  bool only_translates() {
    return all_is_alive && !marks_ && !builds_ && query_sums().empty() &&
           !(debug_layer && debug_layer->is_heard());
  }

  bool all_is_alive = false;             // Of what the lists name, which has all been looked up.
  bool* submitted = nullptr;             // Is set once the runtime has any of the work.
  uint64_t most_in_flight = UINT64_MAX;  // Readback memory, if less than the budget is to be used.
  MutedDebugLayer* debug_layer = nullptr;  // Is told which of the calls are the program's.
  std::function<void()> at_split;          // Runs between the batches.
  TimedCalls timed;
  SubmissionTimer* profile = nullptr;

 private:
  void* object(ObjectId id) override;
  uint64_t address(uint64_t address) override {
    return all_is_alive ? address : live_.live_address(address);
  }
  uint64_t gpu_handle(uint64_t handle) override {
    return all_is_alive ? handle : live_.live_handle(handle);
  }

  bool reads(const Copy&) override { return true; }
  std::optional<Bytes> bytes_for(const Copy&) override { return std::nullopt; }
  void read_failed(const Copy& copy, const std::string& why) override;
  void write_failed(const Copy&, const std::string&) override {}
  Objects& objects() override { return builds_ ? *builds_ : no_objects(); }
  std::vector<Copy> sees(const Action& action, bool as_is) override;
  void before(ID3D12GraphicsCommandList* list, const Action& action) override;
  void after(ID3D12GraphicsCommandList* list, const Action& action) override;
  void make_room(uint64_t bytes) override;
  void submit(Batch batch) override;
  void wait_for_batches() override;
  QuerySums& query_sums() override { return summed_queries().sums; }

  D3D12_COMMAND_LIST_TYPE type() const;
  std::shared_future<KeptBytes> keep(Copy& copy);

  Journal& journal_;
  DeviceWork& work_;
  ObjectPtr queue_;
  LiveObjects& live_;
  SpinLock finding_;
  Trail* trail_ = nullptr;
  std::shared_ptr<Breadcrumbs> marks_;
  Owned<ID3D12Fence> fence_;  // It reaches `value_` after the latest batch.
  uint64_t value_ = 0;
  std::optional<BuildKeeper> builds_;
  std::vector<std::shared_ptr<void>> edits_;
  std::shared_ptr<const Stopwatch> stopwatch_;  // Around the current call.
  // Of the next batch.
  std::vector<std::promise<KeptBytes>> promises_;
  std::vector<std::function<void()>> when_done_;
};

}  // namespace fp::record
