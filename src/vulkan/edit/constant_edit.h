// Gives single draws and dispatches of one submission other constants than the program's.
#pragma once

#include "vulkan/edit/additions.h"
#include "vulkan/edit/tape_edit.h"
#include "vulkan/interpret/bindings.h"

namespace fp::vk::editing {

using Words = std::map<uint32_t, uint32_t>;  // By their offsets in bytes.
// By set and binding. Push constants are binding 0 of kPushSpace.
using ConstantChanges = std::map<std::pair<uint32_t, uint32_t>, Words>;

// Others may share a buffer or a set, so a call gets copies of both, which are bound only for it.
class ConstantEdit {
 public:
  ConstantEdit(TapeEdit& tape, Additions& added) : tape_(tape), added_(added) {}

  // `pipeline` is the one that the call is to run. Throws an Error for bad input.
  void apply(const Action& action, const Pipeline& pipeline, const ConstantChanges& changes);
  // Adds the buffer and the sets.
  void finish();

 private:
  struct Site;
  struct SetChange;

  void push_constants(const Site& site, const Words& words);
  void change_binding(const Site& site, uint32_t set, uint32_t number, const Words& words,
                      SetChange& change);
  Descriptor patched_copy(const Site& site, const Access& source, uint32_t size,
                          const Words& words);
  void bind_copy(const Site& site, uint32_t set, const SetChange& change);

  TapeEdit& tape_;
  Additions& added_;
  ObjectId buffer_ = ObjectId::None;
  Bytes bytes_;
  // Offsets in that buffer: by the call that they are copied before, their source, size and words.
  std::map<std::tuple<uint32_t, Region, uint32_t, Words>, uint64_t> offsets_;
  std::map<uint32_t, std::vector<Bytes>> copies_;  // By the call that they go before.
  // By the program's set, the offsets of its changed slots, and its inline bytes.
  std::map<std::tuple<ObjectId, std::map<uint32_t, uint64_t>, Bytes>, step::Descriptors> sets_;
};

}  // namespace fp::vk::editing
