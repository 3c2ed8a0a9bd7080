// The captures that are kept for the tests of compatibility, and changes to their steps.
#pragma once

#include <deque>

#include "d3d12/interpret/interpreter.h"
#include "d3d12/stored/step_source.h"
#include "d3d12/tables/seal.h"
#include "store/derived_tables.h"

namespace fp {

inline FrameFile saved_capture(const std::filesystem::path& name) {
  set_table_deriver(derive_tables);
  return FrameFile(TESTS_DIR "/compatibility" / name);
}

// Its one list has dispatches at events 13, 18 and 27, which each add to resource 8, with UAV
// barriers at 14, 19 and 28. The draw at 23 paints resource 14.
inline FrameFile chain_capture() { return saved_capture("format-2/chain.frame"); }

// Calls `visitor(action, event)` for each call of each submission.
void for_each_call(StepSource& source, auto visitor) {
  source.rewind();
  while (const std::optional<Step> step = source.next()) {
    if (step->kind != steps::Kind::Submission) continue;
    const auto submission = unpacked<steps::Submission>(step->bytes);
    interpret(tapes_of(submission), no_objects(),
              [&](const Action& action) { visitor(action, step->events.at(action.number)); });
  }
}

// Has a call that does nothing in place of one event's.
class WithoutEvent : public StepFilter {
 public:
  WithoutEvent(StepSource& source, int64_t event) : StepFilter(source), event_(event) {}

  std::optional<Step> next() override {
    std::optional<Step> step = source_.next();
    if (!step || step->kind != steps::Kind::Submission) return step;
    auto submission = unpacked<steps::Submission>(step->bytes);
    std::deque<ByteWriter> tapes(submission.lists.size());
    interpret(tapes_of(submission), no_objects(), [&](const Action& action) {
      ByteWriter& tape = tapes[action.list];
      step->events.at(action.number) == event_ ? api::encode(tape, api::list::OMSetStencilRef{0})
                                               : tape.put_bytes(action.encoded);
    });
    for (size_t list = 0; list < tapes.size(); ++list)
      submission.lists[list].calls = tapes[list].copy();
    return step_of(submission, step->events);
  }

 private:
  int64_t event_;
};

}  // namespace fp
