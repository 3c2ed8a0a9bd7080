#include "d3d12/edit/tape_edit.h"

#include <algorithm>

#include "base/error.h"

namespace fp::edit {
namespace {

void renumber(Plan& plan, const std::vector<uint32_t>& numbers) {
  const auto move = [&](uint32_t& call) {
    if (call >= numbers.size()) bad_input("the capture is damaged: a plan names call {}", call);
    call = numbers[call];
  };
  for (Copy& copy : plan.copies) {
    move(copy.after);
    move(copy.reader);
  }
  for (Copy& copy : plan.records) move(copy.reader);
  for (uint32_t& call : plan.addressed) move(call);
  for (Split& split : plan.splits) move(split.after);
  for (Gap& gap : plan.gaps) move(gap.call);
  for (uint32_t& call : plan.unreplayable) move(call);
  for (Pass& pass : plan.passes) {
    move(pass.first);
    move(pass.last);
  }
}

}  // namespace

TapeEdit::TapeEdit(const Step& submission)
    : submission_(unpacked<steps::Submission>(submission.bytes)), events_(submission.events) {
  api::Translator untranslated;
  for (const steps::List& list : submission_.lists) {
    starts_.push_back(calls_.size());
    for (ByteReader in(list.calls); !in.done();)
      calls_.push_back(api::decode(in, arena_, untranslated));
  }
}

Step TapeEdit::finish() {
  steps::Submission edited{submission_.queue, {}, submission_.plan};
  std::vector<int64_t> events;
  std::vector<uint32_t> numbers;
  const Change unchanged;
  for (size_t list = 0; list < starts_.size(); ++list) {
    Bytes& tape = edited.lists.emplace_back(submission_.lists[list].id).calls;
    const size_t end = list + 1 < starts_.size() ? starts_[list + 1] : calls_.size();
    for (uint32_t number = starts_[list]; number < end; ++number) {
      const auto put = [&](ByteView call) {
        tape.insert(tape.end(), call.begin(), call.end());
        events.push_back(events_.at(number));
      };
      const auto found = changes_.find(number);
      const Change& change = found == changes_.end() ? unchanged : found->second;
      for (const Bytes& call : change.before) put(call);
      numbers.push_back(events.size());
      put(change.itself.empty() ? calls_[number].bytes : ByteView(change.itself[0]));
      for (const Bytes& call : change.after) put(call);
    }
  }
  renumber(edited.plan, numbers);
  return step_of(edited, std::move(events));
}

}  // namespace fp::edit
