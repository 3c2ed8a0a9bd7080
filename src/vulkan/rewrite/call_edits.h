// Replaces, inserts and leaves out calls of a submission.
#pragma once

#include <map>

#include "vulkan/interpret/action.h"

namespace fp::vk::editing {

// Calls keep their original numbers until applied_to(). Those that are inserted at one place stay
// in their order.
class CallEdits {
 public:
  void replace(uint32_t number, Bytes call) { changes_[number].itself = std::move(call); }
  void leave_out(uint32_t number) { replace(number, {}); }
  void insert_before(uint32_t number, Bytes call) {
    changes_[number].before.push_back(std::move(call));
  }
  // It comes behind the copies that follow the call.
  void insert_after(uint32_t number, Bytes call) {
    changes_[number].after.push_back(std::move(call));
  }
  bool empty() const { return changes_.empty(); }

  struct Applied {
    Bytes calls;
    std::vector<uint32_t> causes;  // For each of those, the original that it is or stands beside.
    // For each original: its new number, and that of the first call that was inserted before it.
    std::vector<uint32_t> numbers, starts;
  };
  Applied applied_to(ByteView calls) const;

 private:
  struct Change {
    std::vector<Bytes> before, after;
    std::optional<Bytes> itself;
  };
  std::map<uint32_t, Change> changes_;
};

// Gives each draw and dispatch of a submission the pipeline that it is to run.
class PipelineBinder {
 public:
  // For each of them, in order. The program's own call is rewritten if no other has used it, so
  // that events keep their ids. False if transform feedback is active, and so none can be bound.
  [[nodiscard]] bool bind(const Action& action, const Object& wanted, CallEdits& edits);

 private:
  // What the edited calls have bound at one bind point.
  struct Bound {
    const Object* pipeline = nullptr;
    uint32_t by = kNoCall;  // The program's call.
  };
  std::array<Bound, 2> bound_;  // For draws and for dispatches.
};

}  // namespace fp::vk::editing
