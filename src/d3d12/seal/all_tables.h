// Takes a capture's records in order, and hands each to the tables that it fills.
#pragma once

#include "d3d12/seal/copy_tables.h"
#include "d3d12/seal/draw_tables.h"
#include "d3d12/seal/name_table.h"
#include "d3d12/seal/seal.h"
#include "d3d12/seal/stall_table.h"

namespace fp {

class AllTables {
 public:
  explicit AllTables(FrameWriter& file);

  // These two are told as soon as they are known, out of turn.
  void see_blob(Hash hash, ByteView bytes) { pipelines_.see_blob(hash, bytes); }
  void see(const records::Data& data) { read_.see(data); }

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
  bool take(const records::Meta& meta);
  bool take(const records::Shader& shader);
  bool take(const records::Data& data);
  bool take(const records::Missed& missed);
  bool take(const records::Snapshot& mark);
  bool take(const records::Stall& stall);
  bool take(const records::End&);
  bool take(const records::Resource& resource);
  bool take(const records::Created& created);
  bool take(const records::Exported& exported);
  bool take(const records::Name& name);
  bool take(const records::OpenMarkers& open);
  bool take(const records::Queue& queue);
  bool take(const records::Contents& contents);
  bool take(const records::Structure& structure);
  bool take(const records::Submission& submission);
  bool take(const records::QueueCall& call);
  bool take(const records::Present& present);

  void add_work(ObjectId queue) { stalls_.add_work(queue, records_ + 1, next_event().event); }
  EventPlace next_event() const { return {events_.events() + 1}; }

  FrameWriter& file_;
  EventTables events_;
  CopyTables copies_;
  PipelineTables pipelines_;
  SealedObjects objects_;
  ReadCopies read_;
  DrawTables draws_;
  StallTable stalls_;
  NameTable names_;
  Statement insert_snapshot_;
  Statement insert_placement_;
  std::map<ObjectId, D3D12_COMMAND_LIST_TYPE> queue_types_;
  int64_t records_ = 0;  // That must be kept.
  uint64_t snapshots_ = 0;
  bool whole_run_ = false;
  bool ended_ = false;
};

}  // namespace fp
