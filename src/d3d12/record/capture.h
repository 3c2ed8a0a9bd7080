// One running capture. It is told of each queue's work in an order that the GPU can run, under the
// session's lock. A fault is thrown.
#pragma once

#include "base/thread_pool.h"
#include "d3d12/plan/initial_contents.h"
#include "d3d12/record/debug_layer.h"
#include "d3d12/record/device_work.h"
#include "d3d12/record/mapped_pages.h"
#include "d3d12/record/saved_structures.h"
#include "d3d12/record/trail.h"
#include "live/rules_in_capture.h"

namespace fp::record {

inline D3D12_COMMAND_LIST_TYPE type_of(const ObjectPtr& queue) {
  return queue->as<Queue>()->desc.Type;
}
// Only a direct queue can move a resource out of every state. Null stands for the tool's own.
inline ObjectPtr copier_for(const ObjectPtr& queue) {
  return type_of(queue) == D3D12_COMMAND_LIST_TYPE_DIRECT ? queue : nullptr;
}

class Capture {
 public:
  // With a trail, its submissions get breadcrumbs.
  Capture(const CaptureSettings& settings, const std::filesystem::path& spool,
          Trail* trail = nullptr);

  void start_frames(uint64_t first_frame);

  // Plans the lists, and submits them with the copies in the program's place. If they `were_held`,
  // only their tapes are still valid. `submitted` is set once the runtime is sure to get the work,
  // even if a fault follows.
  void submit(const ObjectPtr& queue, const std::vector<SubmittedList>& lists, bool were_held,
              bool& submitted);
  // A large submission is only planned by then, and goes to the runtime from another thread. This
  // waits for that, and must come before anything else is given to a queue.
  void catch_up() noexcept;
  // Why the capture cannot go on, or empty.
  std::string failure();
  // Submits held work from its tapes, and keeps it out of the capture.
  void pass_on(const ObjectPtr& queue, const std::vector<SubmittedList>& lists);
  // The runtime was given work that is not in the capture.
  void missed_work(const ObjectPtr& queue);
  void missed_markers(ObjectId queue) { knows_markers_[queue] = false; }

  // Writes a list with one dispatch, and its inputs as they stand, needing nothing that was written
  // before. It does not run the list. With no `room` the inputs cannot be copied. Returns their
  // size.
  uint64_t snapshot(const ObjectPtr& queue, const steps::List& list, uint64_t frame,
                    std::optional<uint64_t> room);

  PlaceInCapture queue_call(const ObjectPtr& queue, ByteView call);
  void present(const ObjectPtr& queue, ObjectId back_buffer);
  void gap(GapKind kind, std::string reason);

  DeviceWork& work_on(const ObjectPtr& device);
  // Frees all that the tool made on it.
  void forget_device(ObjectId device);
  // It has reached its limit, and is to end.
  bool is_full() const { return room_ == 0; }
  // Nothing more is added to the capture.
  void stop();

  const std::shared_ptr<Journal>& journal() const { return journal_; }

 private:
  friend class CapturedSubmission;
  using Uses = std::map<ObjectId, ResourceUse>;

  // Copies that are to run before a submission.
  struct Fetch {
    ObjectPtr copier;
    Plan plan;
  };
  // What saving contents has done for one submission.
  struct Saved {
    std::map<ObjectId, RangeSet> used;          // By its earlier parts.
    std::optional<std::vector<Fetch>> fetches;  // If given, they are left to be run later.
  };

  DeviceWork& tools_on(const ObjectPtr& device);
  void restart();
  void note_rules(const Tape& tape);
  void write(const auto& step) { described_.write(*journal_, step); }
  PlaceInCapture write_work(const auto& record) {
    write(record);
    return {journal_, work_written_++};
  }
  PlaceInCapture write_work_later(auto make) {
    described_.write_later(*journal_, std::move(make));
    return {journal_, work_written_++};
  }
  void write_open_markers(const ObjectPtr& queue);
  void write_changes();
  void write_messages(MutedDebugLayer& layer);
  void save_contents(const ObjectPtr& queue, LiveObjects& live, const Uses& uses, Saved& saved);
  void save_contents(const ObjectPtr& queue, LiveObjects& live, const Uses& uses);
  void copy_contents(const ObjectPtr& queue, const ObjectPtr& copier, LiveObjects& live,
                     const Uses& uses, steps::Contents contents, Saved& saved);
  uint64_t bulk_budget(const ObjectPtr& copier) const;
  void fetch(const ObjectPtr& queue, LiveObjects& live, Fetch copies, Saved& saved);
  void fetch_now(DeviceWork& work, LiveObjects& live, const Fetch& copies) const;
  // Adds to `plan` what changed, and to `fetches` the copies that will bring some of those bytes.
  void save_cpu_writes(const ObjectPtr& queue, LiveObjects& live, Object& buffer,
                       const ResourceUse& use, const RangeSet& saved, Plan& plan, Plan& fetches);
  // Also takes the copies' costs from the capture's room.
  void number(Plan& plan);
  void spend(uint64_t bytes) { room_ -= std::min(bytes, room_); }
  void finish_step(DeviceWork& work);

  const CaptureSettings settings_;  // With the budget that it really has.
  Trail* trail_;
  std::shared_ptr<Journal> journal_;
  DescribedObjects described_;
  InitialContents initial_;
  MappedPages pages_;
  std::map<ObjectId, uint64_t> offered_;  // By buffer, the lowest `offered_from` so far.
  std::map<ObjectId, std::shared_ptr<DeviceWork>> devices_;
  std::map<ObjectId, bool> knows_markers_;  // By queue. False once they changed unseen.
  EndedQueries ended_queries_;
  live::RulesInCapture rules_;
  uint64_t last_checkpoint_ = 0;
  uint64_t last_contents_ = 0;
  SavedStructures structures_{*journal_, described_, last_contents_};
  uint64_t work_written_ = 0;
  uint64_t peak_ = 0;
  bool heard_debug_layer_ = false;
  uint64_t room_ = settings_.capture_limit;
  std::string failure_;
  DeviceWork* behind_on_ = nullptr;
  std::future<void> behind_;
  ThreadPool submitter_{1};
};

}  // namespace fp::record
