// The objects that a capture's steps describe, as they stand after each step.
#pragma once

#include <functional>

#include "vulkan/interpret/objects.h"
#include "vulkan/stored/step_source.h"

namespace fp::vk {

// Each method throws an Error for bad input. The layouts that a submission's calls change are left
// to whoever interprets those.
class StoredObjects : public Objects {
 public:
  using Shaders = std::function<Bytes(Hash)>;

  explicit StoredObjects(Shaders shaders) : shaders_(std::move(shaders)) {}
  explicit StoredObjects(StepSource& source)
      : StoredObjects(std::bind_front(&StepSource::shader, &source)) {}

  // Any step.
  void follow(const StepBody& body);

  Object& add(const step::Created& created);
  // Null if the set is not known.
  Object* add(const step::Descriptors& descriptors);

 private:
  CodePtr code_named(Hash hash);

  Shaders shaders_;
  std::unordered_map<Hash, CodePtr> codes_;
};

// How many slots a set has, with its last binding as long as it was allocated.
uint32_t slots_in_set(const Object& set);

}  // namespace fp::vk
