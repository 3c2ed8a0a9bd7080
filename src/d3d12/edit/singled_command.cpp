#include "d3d12/edit/singled_command.h"

#include "base/error.h"
#include "d3d12/edit/tape_edit.h"
#include "d3d12/interpret/bound_accesses.h"
#include "d3d12/interpret/direct_calls.h"
#include "d3d12/stored/live_records.h"

namespace fp::edit {

void SingledCommand::rewind() {
  source_.rewind();
  objects_.emplace(source_);
}

std::optional<Step> SingledCommand::next() {
  std::optional<Step> step = source_.next();
  if (!step) return step;
  objects_->follow(*step);
  const bool has_it =
      step->kind == steps::Kind::Submission && std::ranges::contains(step->events, event_);
  return has_it ? rewritten(*step) : step;
}

Step SingledCommand::rewritten(const Step& step) {
  TapeEdit tape(step);
  Plan& plan = tape.submission().plan;
  const uint32_t number = std::ranges::find(step.events, event_) - step.events.begin();
  std::vector<Bytes> calls;
  size_t chosen = 0;
  interpret(tapes_of(tape.submission()), *objects_, [&](const Action& action) {
    if (action.number != number) return;
    if (!action.indirect) bad_input("event {} has no commands", event_);
    const auto records = live_records(action, event_, plan, source_, live_);
    if (!records) bad_input("the commands of event {} are not known: {}", event_, records.error());
    if (action.indirect->traces ||
        std::ranges::any_of(BoundAccesses(*objects_).of(action, &*records).accesses,
                            &Access::is_structure))
      bad_input("event {} uses an acceleration structure, and cannot be cut", event_);
    const std::vector<ByteView> commands = commands_in(*records, *action.indirect);
    if (command_ >= commands.size()) bad_input("event {} has no command {}", event_, command_);
    for (uint32_t index = 0; index < commands.size(); ++index) {
      std::ranges::move(calls_of_command(*action.indirect, commands[index], index),
                        std::back_inserter(calls));
      if (index == command_) chosen = calls.size() - 1;
    }
  });
  std::erase(plan.addressed, number);
  std::erase_if(plan.records, [&](const Copy& copy) { return copy.reader == number; });
  const size_t count = calls.size();
  tape.replace_by(number, std::move(calls));
  Step edited = tape.finish();
  for (size_t index = 0; index < count; ++index) edited.events[number + index] -= index != chosen;
  return edited;
}

}  // namespace fp::edit
