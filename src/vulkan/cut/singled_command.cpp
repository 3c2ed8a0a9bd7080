#include "vulkan/cut/singled_command.h"

#include "vulkan/edit/tape_edit.h"
#include "vulkan/interpret/interpreter.h"
#include "vulkan/rewrite/added_calls.h"

namespace fp::vk::cutting {
namespace {

using editing::encoded;

// As its record has them, and its direct call.
std::vector<uint32_t> words_of_command(const Action& action, const DrawCounts& counts) {
  const auto words = [](auto... each) { return std::vector{static_cast<uint32_t>(*each)...}; };
  if (!action.has_vertices) return words(counts.x, counts.y, counts.z);
  return action.indexed
             ? words(counts.vertices, counts.instances, counts.first_index, counts.first_vertex,
                     counts.first_instance)
             : words(counts.vertices, counts.instances, counts.first_vertex, counts.first_instance);
}

Bytes direct_call(const Action& action, const DrawCounts& counts) {
  const std::vector<uint32_t> at = words_of_command(action, counts);
  if (action.kind == ActionKind::Dispatch) return encoded(call::CmdDispatch{at[0], at[1], at[2]});
  if (!action.has_vertices) return encoded(call::CmdDrawMeshTasksEXT{at[0], at[1], at[2]});
  if (!action.indexed) return encoded(call::CmdDraw{at[0], at[1], at[2], at[3]});
  return encoded(call::CmdDrawIndexed{at[0], at[1], at[2], static_cast<int32_t>(at[3]), at[4]});
}

Bytes indirect_draw(const Action& draw, ObjectId records, uint64_t offset, uint32_t count,
                    uint32_t stride) {
  const auto buffer = editing::id_handle<VkBuffer>(records);
  if (!draw.has_vertices)
    return encoded(call::CmdDrawMeshTasksIndirectEXT{buffer, offset, count, stride});
  return draw.indexed ? encoded(call::CmdDrawIndexedIndirect{buffer, offset, count, stride})
                      : encoded(call::CmdDrawIndirect{buffer, offset, count, stride});
}

bool reads_draw_index(const Action& action) {
  return action.pipeline() && std::ranges::any_of(action.pipeline()->shaders, [](const auto& each) {
           return !each->problem.empty() || reflection_json(each->code->bytes, each->specialisation)
                                                .contains(R"("semantic":"DrawIndex")");
         });
}

}  // namespace

std::vector<DrawCounts> SingledCommand::commands_of(const Action& action, const Plan& plan) {
  if (!action.indirect && action.commands.empty()) bad_input("event {} has no commands", event_);
  if (!action.indirect) return action.commands;
  const auto bytes_of = [&](const Access& wanted) {
    if (!wanted) return Bytes();
    const Region region = regions_of(wanted)[0];
    std::optional<Bytes> found;
    for (const Copy& copy : plan.copies) {
      if (copy.kind == CopyKind::Input && copy.owner == action.number && copy.region == region)
        found = source_.checkpoint(copy.id);
    }
    if (!found) found = live_(event_, region);
    if (!found)
      bad_input("the commands of event {} are not known: the capture lacks its records", event_);
    return std::move(*found);
  };
  return indirect_commands(action, bytes_of(action.indirect->records),
                           bytes_of(action.indirect->count));
}

// A direct draw has the number 0. So these are indirect, with empty records in front of their own.
std::array<std::vector<Bytes>, 3> SingledCommand::numbered_draws(
    const Action& draw, std::span<const DrawCounts> commands, std::vector<Copy>& inputs) {
  const ObjectId buffer{added_->new_id()};
  const uint32_t stride = words_of_command(draw, commands[0]).size() * kWord;
  const std::array<size_t, 4> bounds{0, command_, command_ + 1, commands.size()};
  std::array<std::vector<Bytes>, 3> calls;
  ByteWriter records;
  for (size_t part = 0; part < calls.size(); ++part) {
    const size_t first = bounds[part], end = bounds[part + 1], offset = records.size();
    if (first == end) continue;
    for (size_t index = 0; index < end; ++index) {
      for (const uint32_t word : words_of_command(draw, commands[index]))
        records.put(index < first ? 0 : word);
    }
    calls[part].push_back(indirect_draw(draw, buffer, offset, end, stride));
    if (first != command_) continue;
    const ByteView own = records.view().subspan(offset);
    inputs.push_back({.id = added_->new_id(),
                      .kind = CopyKind::Input,
                      .region = {buffer, 0, offset, own.size()},
                      .place = {draw.pass() ? draw.pass()->begun_by : draw.number},
                      .owner = draw.number});
    added_->copies[inputs.back().id].assign(own.begin(), own.end());
  }
  added_->create_buffer(buffer, records.copy(), VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT,
                        "Frameproof: commands");
  return calls;
}

void SingledCommand::edit(Step& step) {
  auto* const submission = step.as<step::Submission>();
  const auto found = std::ranges::find(step.events, event_);
  if (!submission || found == step.events.end()) return;
  const auto number = static_cast<uint32_t>(found - step.events.begin());
  std::array<std::vector<Bytes>, 3> calls;  // Before the command, itself, and after it.
  std::vector<Copy> inputs;
  interpret(submission->calls, added_->objects, [&](const Action& action) {
    if (action.number != number) return;
    const std::vector<DrawCounts> commands = commands_of(action, submission->plan);
    if (command_ >= commands.size()) bad_input("event {} has no command {}", event_, command_);
    if (commands.size() > 1 && reads_draw_index(action)) {
      calls = numbered_draws(action, commands, inputs);
      return;
    }
    for (size_t index = 0; index < commands.size(); ++index)
      calls[(index >= command_) + (index > command_)].push_back(
          direct_call(action, commands[index]));
  });
  if (calls[1].empty()) bad_input("the capture is damaged: event {} has no call", event_);
  std::vector<Copy>& copies = submission->plan.copies;
  std::erase_if(copies, [&](const Copy& copy) {
    return copy.kind == CopyKind::Input && copy.owner == number;
  });
  std::ranges::copy(inputs, std::back_inserter(copies));

  editing::TapeEdit tape;
  for (Bytes& each : calls[0]) tape.insert_before(number, std::move(each));
  tape.replace(number, std::move(calls[1][0]));
  for (Bytes& each : calls[2]) tape.insert_after(number, std::move(each));
  const uint32_t chosen = tape.apply(step, added_->objects)[number];
  std::ranges::replace(step.events, event_, event_ - 1);
  step.events[chosen] = event_;
}

}  // namespace fp::vk::cutting
