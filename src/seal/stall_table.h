// Fills the table of the places at which the GPU stopped.
#pragma once

#include "model/common_steps.h"
#include "seal/copy_tables.h"

namespace fp {

class StallTable {
 public:
  // 0 for none.
  struct Events {
    int64_t last_finished = 0;
    int64_t first_unfinished = 0;
  };
  // The work on either side of a stored submission's first `finished` calls.
  using FindEvents = Events (*)(ByteView submission, int64_t first_event, uint32_t finished);

  StallTable(FrameWriter& file, FindEvents find_events);

  // Each submission, queue call and Present, once its step is stored.
  void add_work(ObjectId queue, int64_t body, int64_t first_event);
  void add(const steps::Stall& stall);

  // Also makes each a gap. Returns the report of each.
  std::vector<std::string> finish(CopyTables& gaps);

 private:
  struct Work {
    ObjectId queue;
    int64_t body;
    int64_t first_event;
  };

  Events events_around(const Work& work, uint32_t finished);

  FrameWriter& file_;
  FindEvents find_events_;
  Statement record_, call_, insert_;
  std::vector<Work> work_;
  std::vector<steps::Stall> stalls_;
};

}  // namespace fp
