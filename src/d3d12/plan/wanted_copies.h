// Gathers the copies that a walk over a submission asks for, and moves those that cannot be made
// where they are wanted to the next place where they can.
#pragma once

#include <expected>
#include <map>

#include "d3d12/interpret/objects.h"
#include "d3d12/plan/plan.h"

namespace fp {

class WantedCopies {
 public:
  WantedCopies(Objects& resources, D3D12_COMMAND_LIST_TYPE list_type)
      : resources_(resources), list_type_(list_type) {}

  void add(const std::expected<Copy, Gap>& wanted, uint32_t after);

  // An enhanced barrier may name a buffer only while it has no legacy state, so from now on one
  // that was merely promoted is left in COMMON.
  void assign_no_states() { assigns_states_ = false; }

  // As add() does, for a copy that is added only after later calls have moved its resource.
  void choose_way_back(Copy& copy);

  // From now on no copy can be made, as in a render pass, until resume().
  void defer() { deferring_ = true; }
  bool deferring() const { return deferring_; }
  // Each region that was wanted meanwhile is copied once, after this call.
  void resume(uint32_t after);

  // Hands over those wanted so far, in the order in which they run. None that is wanted later goes
  // before the call `last`.
  void finish(Plan& plan, uint32_t last);

 private:
  Objects& resources_;
  D3D12_COMMAND_LIST_TYPE list_type_;
  std::vector<Copy> copies_;
  std::vector<Gap> gaps_;
  bool assigns_states_ = true;
  bool deferring_ = false;
  std::map<Region, Copy> deferred_;
  std::vector<Copy> deferred_inputs_;
  uint32_t earliest_ = 0;
};

}  // namespace fp
