// Puts the inputs of chosen dispatches on disk, each before it is submitted. It works under the
// session's lock. A fault ends the snapshots, and the program goes on.
#pragma once

#include "d3d12/record/capture.h"
#include "d3d12/record/relay.h"
#include "d3d12/record/watched_shaders.h"

namespace fp::record {

class Snapshots {
 public:
  Snapshots(const CaptureSettings& settings, Relay& relay);

  bool ended() const { return ended_; }

  // Submits the lists, and follows their states, if they have a chosen dispatch. `submitted` is set
  // once the runtime has any of the work.
  void submit(const ObjectPtr& queue, const std::vector<SubmittedList>& lists, uint64_t submission,
              bool& submitted);

  // Gives the spool's capture, if any, to be closed.
  std::unique_ptr<Capture> end();

 private:
  // A chosen dispatch, as the planner came upon it.
  struct Site {
    steps::Snapshot mark;
    steps::List list;               // Its bindings, and the dispatch.
    std::optional<uint32_t> split;  // The call behind which its inputs can be copied.
    std::vector<NewState> states;   // As a split before it leaves them.
  };

  std::function<void(uint64_t)> time_taker(uint64_t snapshot);
  void take(const ObjectPtr& queue, Site& site, Objects& live);

  // Shared with the thread that learns of a dispatch's time.
  struct Times {
    std::mutex mutex;
    std::shared_ptr<Journal> journal;  // Null unless it takes them.
    std::future<void> latest;          // Ready once that time is written, or will never be.
  };

  const CaptureSettings& settings_;
  Relay& relay_;
  SnapshotShelf shelf_{settings_};
  WatchedShaders watched_{shelf_};

  DescribedObjects described_{Changes::Ignored};
  std::unique_ptr<Capture> capture_;
  std::shared_ptr<Times> times_ = std::make_shared<Times>();
  bool ended_ = false;
};

}  // namespace fp::record
