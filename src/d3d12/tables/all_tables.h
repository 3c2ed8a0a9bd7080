// Takes a capture's records in order, and hands each to the tables that it fills.
#pragma once

#include "d3d12/tables/draw_tables.h"
#include "d3d12/tables/stall_table.h"
#include "seal/copy_tables.h"
#include "seal/name_table.h"

#include "d3d12/tables/plan_rows.h"
#include "d3d12/tables/sealed_objects.h"

#include "model/sealing.h"

namespace fp {

class AllTables {
 public:
  explicit AllTables(FrameWriter& file);

  // These two are told as soon as they are known, out of turn.
  void see_blob(Hash hash, ByteView bytes) { pipelines_.see_blob(hash, bytes); }
  void see(const steps::Data& data) { read_.see(data); }

  enum class Outcome : uint8_t {
    Waits,    // Nothing was done: bytes that its calls read have not been seen yet.
    Used,     // The tables have all that it says.
    MustKeep  // Replay needs it.
  };
  Outcome add(const Step& step, bool may_wait = false);
  // Whether the last record that had to wait still does.
  bool waits() const { return read_.waits(); }

  // Whether the capture said that it is whole, or is one that never says so.
  bool has_ended() const { return ended_ || whole_run_; }
  void add_last_gap(GapKind kind, std::string reason);

  SealSummary finish();
  void disassemble(const Disassembler& disassembler) { pipelines_.disassemble(disassembler); }

 private:
  // Each returns whether replay needs the record.
  bool take(const auto& record);
  bool take(const steps::Meta& meta);
  bool take(const steps::Shader& shader);
  bool take(const steps::Data& data);
  bool take(const steps::Missed& missed);
  bool take(const steps::Snapshot& mark);
  bool take(const steps::Stall& stall);
  bool take(const steps::End&);
  bool take(const steps::Resource& resource);
  bool take(const steps::Created& created);
  bool take(const steps::Exported& exported);
  bool take(const steps::Name& name);
  bool take(const steps::OpenMarkers& open);

  bool take(const steps::Contents& contents);
  bool take(const steps::Structure& structure);
  bool take(const steps::Submission& submission);
  bool take(const steps::QueueCall& call);
  bool take(const steps::Present& present);

  void add_work(ObjectId queue) { stalls_.add_work(queue, records_ + 1, next_event().event); }
  EventPlace next_event() const { return {events_.events() + 1}; }

  FrameWriter& file_;
  EventTables events_;
  CopyTables copies_;
  PlanRows plans_{copies_};
  PipelineTables pipelines_;
  SealedObjects objects_;
  ReadCopies read_;
  DrawTables draws_;
  StallTable stalls_;
  NameTable names_;
  Statement insert_snapshot_;
  Statement insert_placement_;

  int64_t records_ = 0;  // That must be kept.
  uint64_t snapshots_ = 0;
  bool whole_run_ = false;
  bool ended_ = false;
};

}  // namespace fp
