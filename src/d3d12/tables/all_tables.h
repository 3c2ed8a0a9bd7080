// Takes a capture's steps in order, and hands each to the tables that it fills.
#pragma once

#include "d3d12/tables/descriptor_rows.h"
#include "d3d12/tables/draw_tables.h"
#include "d3d12/tables/plan_rows.h"
#include "d3d12/tables/stall_table.h"
#include "seal/copy_tables.h"

namespace fp {

// The tables have all that the other steps say.
bool is_for_replay(steps::Kind kind);

class AllTables {
 public:
  explicit AllTables(FrameWriter& file);

  // It is told as soon as it is known, out of turn.
  void see(const steps::Data& data) { read_.see(data); }

  enum class Outcome : uint8_t {
    Waits,  // Nothing was done: bytes that its calls read have not been seen yet.
    Used,
    MustKeep  // Replay needs it.
  };
  Outcome add(const Step& step, bool may_wait = false);
  // Whether the last step that had to wait still does.
  bool waits() const { return read_.waits(); }

  // Whether the capture said that it is whole, or is one that never says so.
  bool has_ended() const { return ended_ || whole_run_; }
  void add_last_gap(GapKind kind, std::string reason);

  SealSummary finish();
  void disassemble() { pipelines_.disassemble(); }

 private:
  void take(const auto& body);
  void take(const steps::Meta& meta);
  void take(const steps::Shader& shader);
  void take(const steps::Data& data);
  void take(const steps::Missed& missed);
  void take(const steps::Snapshot& mark);
  void take(const steps::Stall& stall);
  void take(const steps::End&);
  void take(const steps::Resource& resource);
  void take(const steps::DescriptorHeap& heap);
  void take(const steps::Descriptors& descriptors);
  void take(const steps::Created& created);
  void take(const steps::Exported& exported);
  void take(const steps::Name& name);
  void take(const steps::OpenMarkers& open);
  void take(const steps::Messages& messages);

  void take(const steps::Contents& contents);
  void take(const steps::Structure& structure);
  void take(const steps::Submission& submission);
  void take(const steps::QueueCall& call);
  void take(const steps::Present& present);

  void add_work(ObjectId queue) { stalls_.add_work(queue, records_ + 1, next_event().event); }
  EventPlace next_event() const { return {events_.events() + 1}; }

  FrameWriter& file_;
  EventTables events_;
  CopyTables copies_;
  PlanRows plans_{file_, copies_};
  PipelineTables pipelines_;
  SealedObjects objects_;
  DescriptorRows descriptors_{file_, objects_};
  ReadCopies read_;
  DrawTables draws_;
  StallTable stalls_;
  std::unordered_map<ObjectId, std::string> names_;
  int64_t execute_ = 0;             // These two are of the latest submission.
  std::vector<EventPlace> places_;  // A View, which is no event, falls on the call before it.

  int64_t records_ = 0;  // That must be kept.
  uint64_t snapshots_ = 0;
  bool whole_run_ = false;
  bool ended_ = false;
};

}  // namespace fp
