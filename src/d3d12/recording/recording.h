// A capture's records in order, with the bytes that they name. A replay runs one, and an edit or a
// cut turns one into another.
#pragma once

#include "d3d12/timeline/records.h"
#include "store/stored_record.h"

namespace fp {

// The ids that rules add start at a multiple of this, so that an edited capture can be edited
// again.
constexpr uint64_t kAddedIdBlock = 1'000'000'000;

struct Step {
  records::Kind kind{};
  Bytes bytes;
  // The file's event for each call of a submission, as a Plan numbers them, or the one event of a
  // QueueCall or Present. A View has the event before it, and an added call that of its cause.
  std::vector<int64_t> events;

  void visit(auto visitor) const { records::visit(std::to_underlying(kind), bytes, visitor); }
};

template <class Record>
Step step_of(const Record& record, std::vector<int64_t> events = {}) {
  return {Record::kind, packed(record), std::move(events)};
}

// From a file or spool of that format, with no events. Throws an Error for bad input.
Step step_from(uint32_t format, StoredRecord record);

class Recording {
 public:
  virtual ~Recording() = default;

  // Empty at the end.
  virtual std::optional<Step> next() = 0;
  // Goes back to before the first step.
  virtual void rewind() = 0;

  // The bytes of a copy that is no checkpoint. Empty where the capture has a gap.
  virtual std::optional<Bytes> contents(uint64_t copy) = 0;
  // The same for a checkpoint, as the live run left it.
  virtual std::optional<Bytes> checkpoint(uint64_t copy) = 0;
  // Throws an Error if there is no such shader.
  virtual Bytes shader(Hash hash) = 0;
};

class StoredRecording : public Recording {
 public:
  explicit StoredRecording(const FrameFile& file);

  std::optional<Step> next() override;
  void rewind() override;
  std::optional<Bytes> contents(uint64_t copy) override;
  std::optional<Bytes> checkpoint(uint64_t copy) override;
  Bytes shader(Hash hash) override;

 private:
  const FrameFile& file_;
  StoredRecords records_;
  Statement contents_, checkpoint_, shader_;
  int64_t last_event_ = 0;
};

// The event of each call, where `execute` is that of ExecuteCommandLists itself.
std::vector<int64_t> events_of(const records::Submission& submission, int64_t execute);

// Stands for a shader whose bytecode cannot be read with one that may reach anything.
std::shared_ptr<const PipelineShader> pipeline_shader(Hash hash, ByteView bytecode);

// The shaders that a call which makes an object names.
std::vector<Hash> shaders_named(const records::Created& created);

}  // namespace fp
