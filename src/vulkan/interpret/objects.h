// The objects that calls can name, by their ids.
#pragma once

#include <unordered_map>

#include "vulkan/interpret/object.h"

namespace fp::vk {

// As a translator it gives pointers to Objects.
class Objects : public api::Translator {
 public:
  // Null if it is not known.
  Object* find(ObjectId id) const;
  // Throws an Error for bad input if it is no buffer or image.
  Object& resource(ObjectId id) const;
  void add(const ObjectPtr& object) { all_[object->id] = object; }
  void remove(ObjectId id) { all_.erase(id); }
  void clear() { all_.clear(); }

  uint64_t handle(VkObjectType type, uint64_t stored) override;

  // The recorder overrides these two, so that an object enters a capture once it is reached.
  virtual void reach(Object& /*set*/, const SetBinding& /*binding*/) {}
  // The buffers that a shader can reach through an address, in the order of their ids.
  virtual std::vector<Object*> addressed();

 private:
  std::unordered_map<ObjectId, ObjectPtr> all_;
};

// Null for a set whose layout is not known.
const Object* layout_of_set(const Object& set);

}  // namespace fp::vk
