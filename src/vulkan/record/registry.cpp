#include "vulkan/record/registry.h"

#include <algorithm>
#include <mutex>
#include <ranges>

#include "base/text.h"

namespace fp::vk {
namespace {

struct Deaths {
  std::atomic<bool> wanted = false;
  std::mutex mutex;
  std::vector<ObjectId> ids;
};

Deaths& deaths() {
  static auto* const only = new Deaths;  // A program may destroy objects as it exits.
  return *only;
}

class NeedsNamer : public api::Namer {
 public:
  NeedsNamer(const Registry& registry, Object& owner) : registry_(registry), owner_(owner) {}

  uint64_t name(VkObjectType type, uint64_t handle) override {
    const ObjectPtr found = registry_.find(type, handle);
    if (found && !std::ranges::contains(owner_.needs, found)) owner_.needs.push_back(found);
    return found ? std::to_underlying(found->id) : 0;
  }

  Hash name(ByteView code) override {
    const Hash hash = hash_bytes(code);
    owner_.codes.push_back(std::make_shared<Code>(hash, Bytes(code.begin(), code.end())));
    return hash;
  }

  void unknown(VkStructureType tag) override {
    owner_.lack =
        text("it was made with a structure of the unknown type {}", std::to_underlying(tag));
  }

 private:
  const Registry& registry_;
  Object& owner_;
};

}  // namespace

ObjectId new_id() { return ObjectId{id_counter++}; }

void collect_deaths(bool wanted) {
  deaths().wanted = wanted;
  take_deaths();
}

bool note_death(ObjectId id) {
  if (!deaths().wanted) return false;
  const std::lock_guard lock(deaths().mutex);
  deaths().ids.push_back(id);
  return true;
}

std::vector<ObjectId> take_deaths() {
  const std::lock_guard lock(deaths().mutex);
  return std::exchange(deaths().ids, {});
}

ObjectPtr Registry::describe(VkObjectType type, const void* info, ObjectPtr object) {
  object->id = new_id();
  object->type = type;
  NeedsNamer namer(*this, *object);
  if (info) object->encoded = api::encode_info(info, namer);
  return object;
}

void Registry::add(uint64_t handle, const ObjectPtr& object) {
  object->handle = handle;
  const std::lock_guard lock(mutex_);
  all_[{object->type, handle}] = object;
}

ObjectPtr Registry::find(VkObjectType type, uint64_t handle) const {
  const std::shared_lock lock(mutex_);
  const auto found = all_.find({type, handle});
  return found == all_.end() ? nullptr : found->second;
}

ObjectPtr Registry::remove(VkObjectType type, uint64_t handle) {
  const std::lock_guard lock(mutex_);
  const auto taken = all_.extract({type, handle});
  if (taken) taken.mapped()->alive = false;
  return taken ? std::move(taken.mapped()) : nullptr;
}

std::vector<ObjectPtr> Registry::all_of(VkObjectType type) const {
  const std::shared_lock lock(mutex_);
  std::vector<ObjectPtr> found;
  for (const ObjectPtr& each : all_ | std::views::values) {
    if (each->type == type) found.push_back(each);
  }
  std::ranges::sort(found, {}, &Object::id);
  return found;
}

}  // namespace fp::vk
