// Encodes the calls that an edit or a cut adds. In those, an object's id stands for its handle.
#pragma once

#include <functional>

#include "vulkan/interpret/object.h"

namespace fp::vk::editing {

template <class Handle>
Handle id_handle(ObjectId id) {
  return handle_from<Handle>(std::to_underlying(id));
}

// Null for null.
template <class Handle>
Handle id_handle(const Object* object) {
  return id_handle<Handle>(object ? object->id : ObjectId::None);
}

Bytes encoded(const auto& call) {
  ByteWriter out;
  api::Namer ids;
  api::encode(out, call, ids);
  return out.copy();
}

// A stored call, once `change` has had it decoded with its ids.
Bytes changed_call(ByteView stored, const std::function<void(const api::Call&)>& change);
// The same for an object's description. `rename` gives the id that stands for one of its needs.
Bytes changed_info(const Object& object, const std::function<ObjectId(const Object&)>& rename,
                   const std::function<void(VkBaseOutStructure&)>& change);

// It waits for everything.
Bytes barrier_for_all(std::span<const VkImageMemoryBarrier> images = {});

}  // namespace fp::vk::editing
