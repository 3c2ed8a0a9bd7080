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
  void add(const ObjectPtr& object);
  void remove(ObjectId id);
  void clear();

  uint64_t handle(VkObjectType type, uint64_t stored) override;

  // The recorder overrides these two, so that an object enters a capture once it is reached.
  virtual void reach(Object& /*set*/, const SetBinding& /*binding*/) {}
  // The buffers that a shader can reach through an address, in the order of their ids.
  virtual std::vector<Object*> addressed();

 private:
  struct Quick {
    ObjectId id{};
    Object* object = nullptr;
    VkObjectType type{};
  };
  size_t place_of(ObjectId id) const { return std::to_underlying(id) & (quick_.size() - 1); }

  std::unordered_map<ObjectId, ObjectPtr> all_;
  std::vector<Quick> quick_ = std::vector<Quick>(1);  // Most of them, by the low bits of their ids.
};

// Null for a set whose layout is not known.
const Object* layout_of_set(const Object& set);

}  // namespace fp::vk
