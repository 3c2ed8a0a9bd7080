// The live objects of one device, by their handles. They are followed whether or not a capture
// runs, so that one can start at any frame.
#pragma once

#include <atomic>
#include <functional>
#include <shared_mutex>

#include "vulkan/interpret/object.h"

// Such a variable is reached with no load of its address.
#ifdef _WIN32
#define FP_NOT_EXPORTED
#else
#define FP_NOT_EXPORTED [[gnu::visibility("hidden")]]
#endif

namespace fp::vk {

// One range serves all devices.
ObjectId new_id();
FP_NOT_EXPORTED inline std::atomic<uint64_t> id_counter{1};
inline uint64_t next_id() { return id_counter.load(std::memory_order_relaxed); }

// While a capture runs, the objects that have died since it last asked.
void collect_deaths(bool wanted);
// False if no capture asks.
bool note_death(ObjectId id);
std::vector<ObjectId> take_deaths();

// Safe on any thread.
class Registry {
 public:
  // It gives the object its id, and its description if there is one.
  ObjectPtr describe(VkObjectType type, const void* info,
                     ObjectPtr object = std::make_shared<Object>());
  void add(uint64_t handle, const ObjectPtr& object);
  // Null if there is none.
  ObjectPtr find(VkObjectType type, uint64_t handle) const;
  // It is no longer alive.
  ObjectPtr remove(VkObjectType type, uint64_t handle);
  std::vector<ObjectPtr> all_of(VkObjectType type) const;

 private:
  struct Key {
    VkObjectType type{};
    uint64_t handle = 0;
    bool operator==(const Key&) const = default;
  };
  struct KeyHash {
    size_t operator()(const Key& key) const noexcept { return key.handle; }
  };

  mutable std::shared_mutex mutex_;
  std::unordered_map<Key, ObjectPtr, KeyHash> all_;
};

}  // namespace fp::vk
