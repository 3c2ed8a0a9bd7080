// Describes what an event does without ids or addresses, so that two runs can be compared.
#pragma once

#include <unordered_map>

#include "inspect/binding_place.h"
#include "inspect/draws.h"
#include "inspect/line_up.h"

namespace fp {

class ActionFacts {
 public:
  explicit ActionFacts(const FrameFile& file);

  // An object with the keys "calls", "shaders", "state" and "constants". A constant or a binding
  // that was not captured is null.
  Json of(const LinedEvent& action);

  // Parts of that: "calls" but for a draw's records; "shaders" and "state" but for the bindings;
  // and what "state" has of a row of `bindings`.
  Json of_call(uint64_t event);
  Json of_fixed_state(uint64_t event);
  Json of_binding(const Json& binding) const;
  bool is_upload(uint64_t resource) const;

  // Its name, or what it is like if it has none. Back buffers take turns, and so do the parts of
  // upload memory, so these are not told apart.
  const std::string& label(uint64_t resource) const;

 private:
  void add_draw(Json draw, Json& facts) const;
  Json record_facts(Json records) const;
  Json part_facts(const Json& row) const;
  void drop_run_values(Json& arguments) const;
  void drop_vulkan_run_values(Json& arguments) const;

  bool is_vulkan_;
  DrawReader draws_;
  Statement arguments_, uses_;
  mutable Statement label_;
  mutable std::unordered_map<uint64_t, std::string> labels_;
};

// What "constants" has of one binding, from its `values` if they are `named`, or else its `words`.
Json constant_facts(Json entries, bool named);

// Whether a number under that name, among a Vulkan call's arguments, is the id of an object.
bool names_vulkan_object(std::string_view key);

// The fields of a binding's `view` that its other columns do not already give.
Json other_view_fields(const Json& binding);

}  // namespace fp
