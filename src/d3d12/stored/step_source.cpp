#include "d3d12/stored/step_source.h"

#include "base/error.h"
#include "d3d12/stored/step_limits.h"

namespace fp {

Step step_from(uint32_t format, StoredStep body) {
  const steps::Kind kind = steps::known_kind(body.kind);
  Step step{kind, steps::upgraded(format, kind, std::move(body.bytes))};
  check_limits(kind, step.bytes);
  return step;
}

FileSteps::FileSteps(const FrameFile& file) : FileSourceOf(file) {}

std::optional<Step> FileSteps::next() {
  std::optional<StoredStep> body = records_.next();
  if (!body) return std::nullopt;
  Step step = step_from(file_.format(), std::move(*body));
  if (step.kind == steps::Kind::Submission) {
    step.events = events_of(unpacked<steps::Submission>(step.bytes), ++last_event_);
    if (!step.events.empty()) last_event_ = step.events.back();
  } else if (step.kind == steps::Kind::QueueCall || step.kind == steps::Kind::Present) {
    step.events.push_back(++last_event_);
  }
  return step;
}

void FileSteps::rewind() {
  records_.rewind();
  last_event_ = 0;
}

Bytes FileSteps::shader(Hash hash) {
  std::optional<Bytes> code = listed_shader(hash);
  if (!code) bad_input("the capture lacks shader {}", to_hex(hash));
  return std::move(*code);
}

std::vector<int64_t> events_of(const steps::Submission& submission, int64_t execute) {
  std::vector<int64_t> events;
  interpret(tapes_of(submission), no_objects(), [&](const Action& action) {
    events.resize(action.number, execute);
    events.push_back(++execute);
  });
  return events;
}

ReadBytes kept_records(StepSource& source, const Plan& plan, uint32_t call, Objects& objects) {
  return [&, call](uint64_t address, uint64_t size) -> std::expected<Bytes, std::string> {
    std::optional<Bytes> longest;
    for (const Copy& copy : std::ranges::equal_range(plan.records, call, {}, &Copy::reader)) {
      const TrackedResource* buffer = objects.resource(copy.region.resource);
      if (!buffer || buffer->info.address + copy.region.first != address) continue;
      if (copy.region.count <= size && (!longest || longest->size() < copy.region.count))
        longest = source.contents(copy.id);
    }
    if (!longest) return std::unexpected("the capture lacks them");
    return std::move(*longest);
  };
}

std::vector<Hash> shaders_named(const steps::Created& created) {
  struct Collector : api::Translator {
    ByteView shader(Hash hash) override {
      hashes.push_back(hash);
      return {};
    }
    std::vector<Hash> hashes;
  } collector;
  api::Arena arena;
  ByteReader in(created.call);
  api::decode(in, arena, collector);
  return std::move(collector.hashes);
}

}  // namespace fp
