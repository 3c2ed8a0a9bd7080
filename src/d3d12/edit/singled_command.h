// Makes plain calls of an ExecuteIndirect's commands, so that one of them can be cut.
#pragma once

#include "d3d12/stored/stored_objects.h"
#include "model/probing.h"

namespace fp::edit {

// Only the chosen command's draw or dispatch keeps the event's id.
class SingledCommand : public StepFilter {
 public:
  SingledCommand(StepSource& source, uint64_t event, uint64_t command, const LiveBytes& live)
      : StepFilter(source), event_(static_cast<int64_t>(event)), command_(command), live_(live) {}

  // Throws an Error if that command cannot be had.
  std::optional<Step> next() override;
  void rewind() override;

 private:
  Step rewritten(const Step& step);

  int64_t event_;
  uint64_t command_;
  const LiveBytes& live_;
  std::optional<StoredObjects> objects_;
};

}  // namespace fp::edit
