#include "d3d12/record/hold.h"

#include <mutex>
#include <utility>

#include "capture/guard.h"
#include "d3d12/record/backlog.h"

namespace fp::record {
namespace {

struct DueReleases {
  std::mutex mutex;
  std::vector<ObjectPtr> objects;
  std::atomic<bool> any{false};
};

DueReleases& due_releases() {
  static auto* const only = new DueReleases;
  return *only;
}

// Those that are due, and those whose objects are still held.
std::atomic<uint32_t> releases_owed{0};

ULONG less_hidden(Object& object, ULONG count) {
  const Device* device = object.as<Device>();
  return device ? count - std::min<ULONG>(count, device->hidden) : count;
}

}  // namespace

Hold::Hold(ObjectPtr object) {
  if (!object) return;
  const Resource* resource = object->as<Resource>();
  // A swap chain owns its buffers, and cannot be resized while one has a reference left.
  const bool back_buffer = resource && resource->tracked.info.back_buffer;
  const std::lock_guard lock(object->lock);
  if (object->destroyed) return;
  counted_ = !back_buffer && (object->references > 0 || object->put_off > 0);
  if (counted_) ++object->holds;
  // A pipeline may keep its root signature alive.
  if (counted_ || back_buffer || object->as<Creation>()) object_ = std::move(object);
}

Hold::~Hold() {
  if (!object_ || !counted_) return;
  uint32_t due = 0;
  {
    const std::lock_guard lock(object_->lock);
    if (--object_->holds == 0) due = std::exchange(object_->put_off, 0);
  }
  if (due == 0) return;
  guarded([&] {
    DueReleases& releases = due_releases();
    const std::lock_guard lock(releases.mutex);
    releases.objects.insert(releases.objects.end(), due, object_);
    releases.any = true;
  });
}

void make_put_off_releases() noexcept {
  DueReleases& releases = due_releases();
  if (!releases.any) return;
  std::vector<ObjectPtr> objects;
  {
    const std::lock_guard lock(releases.mutex);
    objects.swap(releases.objects);
    releases.any = false;
  }
  for (const ObjectPtr& object : objects) {
    --object->device->as<Device>()->hidden;
    object->real->Release();
    --releases_owed;
  }
}

bool leaves_releases_owed(Object& object) noexcept {
  if (releases_owed == 0 || !object.as<Device>()) return false;
  const std::lock_guard lock(object.lock);
  return object.references == 1;
}

void gained_reference(Object& object) noexcept {
  const std::lock_guard lock(object.lock);
  ++object.references;
}

ULONG add_ref(Object& object) noexcept {
  const ULONG count = object.real->AddRef();
  const std::lock_guard lock(object.lock);
  ++object.references;
  return less_hidden(object, count) - object.put_off;
}

ULONG release_unless_held(Object& object) noexcept {
  uint32_t put_off = 0;
  ObjectPtr held;
  {
    const std::lock_guard lock(object.lock);
    if (--object.references == 0 && object.holds > 0) {
      // The object outlives its last reference, and so does its own reference on the device.
      ++object.put_off;
      ++releases_owed;
      ++object.device->as<Device>()->hidden;
      held = object.shared_from_this();
    }
    put_off = object.put_off;
  }
  if (!held) return less_hidden(object, object.real->Release()) - put_off;
  // To a capture it is dead from now on, however long the tool's own work takes.
  if (held->as<Resource>()) guarded([&] { unregister(*held); });
  return 0;
}

}  // namespace fp::record
