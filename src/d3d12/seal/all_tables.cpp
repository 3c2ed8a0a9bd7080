#include "d3d12/seal/all_tables.h"

#include <charconv>

namespace fp {

AllTables::AllTables(FrameWriter& file)
    : file_(file),
      events_(file),
      copies_(file),
      pipelines_(file),
      objects_(pipelines_),
      read_(file, objects_),
      draws_(file, objects_, read_),
      stalls_(file),
      names_(file),
      insert_snapshot_(file.prepare("INSERT INTO snapshots VALUES (?, ?, ?, ?, ?)")),
      insert_placement_(file.prepare("INSERT OR IGNORE INTO placements VALUES (?, ?, ?)")) {}

bool AllTables::take(const auto& record) {
  if constexpr (requires { objects_.add(record); }) objects_.add(record);
  return true;
}

bool AllTables::take(const records::Meta& meta) {
  if (meta.key == "first_frame" && events_.events() > 0) return false;
  file_.set_meta(meta.key, meta.value);
  whole_run_ |= meta.key == "whole_run";
  if (meta.key == "first_frame") {
    int64_t frame = 1;
    std::from_chars(meta.value.data(), meta.value.data() + meta.value.size(), frame);
    events_.set_first_frame(frame);
  }
  return false;
}

bool AllTables::take(const records::Shader& shader) {
  pipelines_.add(shader);
  return false;
}

bool AllTables::take(const records::Data& data) {
  copies_.add(data);
  return false;
}

bool AllTables::take(const records::Missed& missed) {
  copies_.add(missed.gap, next_event().event);
  return false;
}

bool AllTables::take(const records::Snapshot& mark) {
  // Its list ends with the dispatch and Close.
  insert_snapshot_.run(mark.number, events_.events() - 1, to_hex(mark.shader), mark.frame,
                       mark.submission);
  ++snapshots_;
  return false;
}

bool AllTables::take(const records::Stall& stall) {
  stalls_.add(stall);
  return false;
}

bool AllTables::take(const records::End&) {
  ended_ = true;
  return false;
}

bool AllTables::take(const records::Resource& resource) {
  const ResourceInfo& info = resource.info;
  copies_.add(info);
  objects_.add(resource);
  if (info.heap != ObjectId::None) insert_placement_.run(info.id, info.heap, info.heap_offset);
  return true;
}

bool AllTables::take(const records::Created& created) {
  pipelines_.add(created);
  objects_.add(created);
  return true;
}

bool AllTables::take(const records::Exported& exported) {
  pipelines_.add(exported);
  objects_.add(exported);
  return true;
}

bool AllTables::take(const records::Name& name) {
  copies_.add(name);
  pipelines_.add(name);
  names_.add(name, next_event().event);
  return true;
}

bool AllTables::take(const records::OpenMarkers& open) {
  events_.add(open);
  return true;
}

bool AllTables::take(const records::Queue& queue) {
  queue_types_[queue.id] = queue.desc.Type;
  objects_.add(queue);
  return true;
}

bool AllTables::take(const records::Contents& contents) {
  copies_.add(contents.plan, std::array{next_event()});
  return true;
}

bool AllTables::take(const records::Structure& structure) {
  copies_.add(structure.plan, std::array{next_event()});
  return true;
}

bool AllTables::take(const records::Submission& submission) {
  add_work(submission.queue);
  const std::vector<EventPlace> places = events_.add(submission, queue_types_[submission.queue]);
  draws_.add(submission, places, copies_.passes() + 1);
  copies_.add(submission.plan, places);
  return true;
}

bool AllTables::take(const records::QueueCall& call) {
  add_work(call.queue);
  events_.add(call);
  return true;
}

bool AllTables::take(const records::Present& present) {
  add_work(present.queue);
  copies_.add(present.plan, std::array{events_.add(present)});
  return true;
}

AllTables::Outcome AllTables::add(const Step& step, bool may_wait) {
  Outcome outcome = Outcome::Waits;
  step.visit([&]<class Record>(const Record& record) {
    if constexpr (std::is_same_v<Record, records::Submission>) {
      read_.use(record.plan);
      if (may_wait && read_.waits()) return;
    }
    outcome = take(record) ? Outcome::MustKeep : Outcome::Used;
  });
  records_ += outcome == Outcome::MustKeep;
  return outcome;
}

void AllTables::add_last_gap(GapKind kind, std::string reason) {
  copies_.add({.kind = kind, .reason = std::move(reason)},
              events_.events() ? std::optional(events_.events()) : std::nullopt);
}

SealSummary AllTables::finish() {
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
