#include "d3d12/recording/recording.h"

#include "d3d12/recording/record_limits.h"

namespace fp {

Step step_from(uint32_t format, StoredRecord record) {
  const records::Kind kind = records::known_kind(record.kind);
  Step step{kind, records::upgraded(format, kind, std::move(record.bytes))};
  check_limits(kind, step.bytes);
  return step;
}

StoredRecording::StoredRecording(const FrameFile& file)
    : file_(file),
      records_(file),
      contents_(file.prepare("SELECT blob FROM contents WHERE id = ?")),
      checkpoint_(file.prepare("SELECT blob FROM checkpoints WHERE id = ?")),
      shader_(file.prepare("SELECT blob FROM shaders WHERE hash = ?")) {}

std::optional<Step> StoredRecording::next() {
  std::optional<StoredRecord> record = records_.next();
  if (!record) return std::nullopt;
  Step step = step_from(file_.format(), std::move(*record));
  if (step.kind == records::Kind::Submission) {
    step.events = events_of(unpacked<records::Submission>(step.bytes), ++last_event_);
    if (!step.events.empty()) last_event_ = step.events.back();
  } else if (step.kind == records::Kind::QueueCall || step.kind == records::Kind::Present) {
    step.events.push_back(++last_event_);
  }
  return step;
}

void StoredRecording::rewind() {
  records_.rewind();
  last_event_ = 0;
}

std::optional<Bytes> StoredRecording::contents(uint64_t copy) {
  if (!contents_.with(copy).step()) return std::nullopt;
  return file_.blob(contents_.string(0));
}

std::optional<Bytes> StoredRecording::checkpoint(uint64_t copy) {
  if (!checkpoint_.with(copy).step()) return std::nullopt;
  return file_.blob(checkpoint_.string(0));
}

Bytes StoredRecording::shader(Hash hash) {
  const std::string hex = to_hex(hash);
  if (!shader_.with(std::string_view(hex)).step()) bad_input("the capture lacks shader {}", hex);
  return file_.blob(shader_.string(0));
}

std::vector<int64_t> events_of(const records::Submission& submission, int64_t execute) {
  std::vector<int64_t> events;
  api::Arena arena;
  api::Translator untranslated;
  int64_t last = execute;
  for (const records::List& list : submission.lists) {
    for (ByteReader in(list.calls); !in.done(); arena.release()) {
      events.push_back(api::decode(in, arena, untranslated).as<api::View>() ? last : ++last);
    }
  }
  return events;
}

std::shared_ptr<const PipelineShader> pipeline_shader(Hash hash, ByteView bytecode) {
  try {
    return std::make_shared<PipelineShader>(hash, read_shader(bytecode));
  } catch (const Error&) {
    return std::make_shared<PipelineShader>(hash, ShaderInfo{}, false);
  }
}

std::vector<Hash> shaders_named(const records::Created& created) {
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
