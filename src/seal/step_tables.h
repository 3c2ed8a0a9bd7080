// Takes a capture's steps in order, and fills the tables. The common steps are taken here, and each
// API's own by a class derived from this.
#pragma once

#include "model/sealing.h"
#include "seal/shader_table.h"
#include "seal/stall_table.h"
#include "store/stored_step.h"

namespace fp {

class StepTables {
 public:
  virtual ~StepTables() = default;

  enum class Outcome : uint8_t {
    Waits,  // Nothing was done: bytes that its calls read have not been seen yet.
    Used,
    MustKeep  // Replay needs it.
  };
  // The step is in today's format.
  Outcome add(const StoredStep& step, bool may_wait = false);
  // It is told as soon as it is known, out of turn.
  virtual void see(const steps::Data& data) = 0;
  // Whether the last step that had to wait still does.
  virtual bool waits() const = 0;

  // Whether the capture said that it is whole, or is one that never says so.
  bool has_ended() const { return ended_ || whole_run_; }
  void add_last_gap(GapKind kind, std::string reason);

  SealSummary finish();
  void disassemble() { shaders_.disassemble(); }

 protected:
  StepTables(FrameWriter& file, ShaderTable::Disassembler disassembler,
             StallTable::FindEvents around_stall);

  // Gets each step but those that only a spool has, of which Shader is the exception. False if it
  // must wait.
  virtual bool add_own(const StoredStep& step, bool may_wait) = 0;

  void add_work(ObjectId queue) { stalls_.add_work(queue, records_ + 1, next_event().event); }
  EventPlace next_event() const { return {events_.events() + 1}; }

  FrameWriter& file_;
  EventTables events_;
  CopyTables copies_;
  ShaderTable shaders_;

 private:
  void add_meta(const steps::Meta& meta);
  void add_name(const steps::Name& name);
  void add_data(const steps::Data& data);
  void add_snapshot(const steps::Snapshot& mark);

  StallTable stalls_;
  Statement name_pipeline_;
  std::unordered_map<ObjectId, std::string> names_;
  int64_t records_ = 0;  // That must be kept.
  uint64_t snapshots_ = 0;
  bool whole_run_ = false;
  bool ended_ = false;
};

// What sealing needs to know of an API.
struct ApiTables {
  std::string_view api;
  // A step that was stored in a file or spool of that format, in today's.
  Bytes (*upgraded)(uint32_t format, steps::Kind kind, Bytes bytes) = nullptr;
  std::unique_ptr<StepTables> (*make)(FrameWriter& file) = nullptr;
};

template <class Typed>
StoredStep stored_step(const Typed& body) {
  return {.kind = std::to_underlying(Typed::kind), .bytes = packed(body)};
}

}  // namespace fp
