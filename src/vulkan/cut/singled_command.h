// Parts a call that holds several commands, so that one of them can be cut.
#pragma once

#include "model/probing.h"
#include "vulkan/edit/additions.h"
#include "vulkan/interpret/action.h"

namespace fp::vk::cutting {

// Only the chosen command keeps the event's id. next() throws an Error if it cannot be had.
class SingledCommand : public editing::AddingSteps {
 public:
  SingledCommand(StepSource& source, uint64_t first_id, EventId event, uint64_t command,
                 const LiveBytes& live)
      : AddingSteps(source, first_id),
        event_(static_cast<int64_t>(event)),
        command_(command),
        live_(live) {}

 private:
  void edit(Step& step) override;
  std::vector<DrawCounts> commands_of(const Action& action, const Plan& plan);
  std::array<std::vector<Bytes>, 3> numbered_draws(const Action& draw,
                                                   std::span<const DrawCounts> commands,
                                                   std::vector<Copy>& inputs);

  int64_t event_;
  uint64_t command_;
  const LiveBytes& live_;
};

}  // namespace fp::vk::cutting
