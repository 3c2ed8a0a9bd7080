// Decides which draws make up one pass.
#pragma once

#include <span>

#include "d3d12/interpret/access.h"
#include "model/copies.h"

namespace fp {

class PassTracker {
 public:
  // What is bound: every subresource that the views cover, in the order of their slots.
  void bind(std::vector<Access> targets);
  const std::vector<Access>& bound() const { return bound_; }

  // A list starts, or its state is cleared. A pass may go on in a later list.
  void start_list();
  void clear_state();

  // A barrier changed the state of a subresource, or of all.
  void moved(ObjectId resource, uint32_t subresource);
  // Something other than the pass's draws wrote it.
  void written(ObjectId resource, uint32_t subresource);
  // The next draw starts a pass, whatever is bound.
  void end_pass() { open_ = false; }

  // Whether a draw now would start a pass.
  bool would_start() const;
  // `drawn` are the bound subresources that this draw can write, if they may have changed since the
  // last draw.
  void draw(uint32_t call, std::span<const Access> drawn);

  // So many more went the way of the latest.
  void add_draws(uint32_t count) { passes_.back().draws += count; }

  // Those of the latest pass.
  const std::vector<Access>& drawn() const { return drawn_; }
  const std::vector<Pass>& passes() const { return passes_; }

 private:
  bool was_drawn(ObjectId resource, uint32_t subresource) const;

  std::vector<Access> bound_;
  std::vector<Access> views_;  // Of the latest pass.
  std::vector<Access> drawn_;
  std::vector<Pass> passes_;
  bool open_ = false;         // The latest pass may get more draws.
  bool interrupted_ = false;  // It may get none from this list.
  bool drew_in_list_ = false;
  bool same_views_ = false;
};

}  // namespace fp
