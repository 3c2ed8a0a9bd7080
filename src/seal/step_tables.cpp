#include "seal/step_tables.h"

#include <charconv>

namespace fp {

StepTables::StepTables(FrameWriter& file, ShaderTable::Disassembler disassembler,
                       StallTable::FindEvents around_stall)
    : file_(file),
      events_(file),
      copies_(file),
      shaders_(file, disassembler),
      stalls_(file, around_stall),
      name_pipeline_(file.prepare("UPDATE pipelines SET name = ? WHERE id = ?")) {}

StepTables::Outcome StepTables::add(const StoredStep& step, bool may_wait) {
  using enum steps::Kind;
  const steps::Kind kind = steps::known_kind(step.kind);
  switch (kind) {
    case Meta: add_meta(unpacked<steps::Meta>(step.bytes)); break;
    case Data: add_data(unpacked<steps::Data>(step.bytes)); break;
    case Missed: copies_.add(unpacked<steps::Missed>(step.bytes).gap, next_event().event); break;
    case Snapshot: add_snapshot(unpacked<steps::Snapshot>(step.bytes)); break;
    case Stall: stalls_.add(unpacked<steps::Stall>(step.bytes)); break;
    case End: ended_ = true; break;
    case Timed: {
      const auto timed = unpacked<steps::Timed>(step.bytes);
      file_.prepare("UPDATE snapshots SET nanoseconds = ? WHERE id = ?")
          .run(timed.nanoseconds, timed.snapshot);
      break;
    }
    case Name: add_name(unpacked<steps::Name>(step.bytes)); [[fallthrough]];
    default:
      if (!add_own(step, may_wait)) return Outcome::Waits;
  }
  if (!steps::is_for_replay(kind)) return Outcome::Used;
  ++records_;
  return Outcome::MustKeep;
}

void StepTables::add_meta(const steps::Meta& meta) {
  if (meta.key == "first_frame" && events_.events() > 0) return;
  file_.set_meta(meta.key, meta.value);
  whole_run_ |= meta.key == "whole_run";
  if (meta.key == "first_frame") {
    int64_t frame = 1;
    std::from_chars(meta.value.data(), meta.value.data() + meta.value.size(), frame);
    events_.set_first_frame(frame);
  }
}

void StepTables::add_name(const steps::Name& name) {
  copies_.set_name(name.id, name.name);
  name_pipeline_.run(name.name, name.id);
  if (std::exchange(names_[name.id], name.name) != name.name)
    file_.append("OR REPLACE INTO names", name.id, next_event().event, name.name);
}

void StepTables::add_data(const steps::Data& data) {
  copies_.add_bytes({data.checkpoint, data.copy}, data.failure.empty()
                                                      ? std::expected<Hash, std::string>(data.blob)
                                                      : std::unexpected(data.failure));
}

void StepTables::add_snapshot(const steps::Snapshot& mark) {
  file_.insert("INTO snapshots (id, event, shader, frame, submission)", mark.number,
               events_.last_dispatch(), to_hex(mark.shader), mark.frame, mark.submission);
  ++snapshots_;
}

void StepTables::add_last_gap(GapKind kind, std::string reason) {
  copies_.add({.kind = kind, .reason = std::move(reason)},
              events_.events() ? std::optional(events_.events()) : std::nullopt);
}

SealSummary StepTables::finish() {
  events_.finish();
  copies_.finish();
  std::vector<std::string> stalls = stalls_.finish(copies_);
  const auto count = [](int64_t number) { return static_cast<uint64_t>(number); };
  return {.frames = count(events_.frames()),
          .events = count(events_.events()),
          .passes = count(copies_.passes()),
          .checkpoints = count(copies_.checkpoints()),
          .gaps = count(copies_.gaps()),
          .snapshots = snapshots_,
          .stalls = std::move(stalls)};
}

}  // namespace fp
