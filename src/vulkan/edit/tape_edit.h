// Replaces and inserts calls in a submission, and keeps its plan and its events in step.
#pragma once

#include "vulkan/interpret/objects.h"
#include "vulkan/stored/step_source.h"

namespace fp::vk::editing {

// Calls keep their original numbers until apply(). Those that are inserted at one place stay in
// their order, and have the event of the call that they stand beside.
class TapeEdit {
 public:
  void replace(uint32_t number, Bytes call) { changes_[number].itself = std::move(call); }
  void insert_before(uint32_t number, Bytes call) {
    changes_[number].before.push_back(std::move(call));
  }
  // It comes behind the copies that follow the call.
  void insert_after(uint32_t number, Bytes call) {
    changes_[number].after.push_back(std::move(call));
  }

  // Gives the new number of each call.
  std::vector<uint32_t> apply(Step& submission, const Objects& objects) const;

 private:
  struct Change {
    std::vector<Bytes> before, after;
    Bytes itself;
  };

  std::map<uint32_t, Change> changes_;
};

}  // namespace fp::vk::editing
