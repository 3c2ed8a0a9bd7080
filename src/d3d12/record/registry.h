// The program's live objects. Its lock is never held while the runtime is called.
#pragma once

#include <mutex>
#include <unordered_map>
#include <unordered_set>

#include "d3d12/record/object.h"
#include "d3d12/record/structure_builds.h"

namespace fp::record {

class Registry {
 public:
  // Gives it its id.
  void add(const ObjectPtr& object);
  void remove(Object& object);
  void rename(Object& object, std::string name);

  ObjectPtr find(ObjectId id);
  std::string name_of(const Object& object);
  std::vector<ObjectId> aliases_of(Object& resource);
  // Placed resources that have lost their memory, until they are taken or destroyed.
  void set_active(ObjectId resource, bool active);
  std::unordered_set<ObjectId> inactive();
  std::vector<ObjectId> queues_of(Object& device);
  BufferStretch stretch_at(Object& device, uint64_t address);
  // Whether a buffer that is now destroyed once had the address.
  bool was_freed(Object& device, uint64_t address);
  // The newest live state object that has the program, or None.
  ObjectId program_owner(Object& device, const Identifier& program);

  // The structure starts the range, and replaces all that started in it. `build` may be null.
  void set_structure(Object& device, Range addresses, std::shared_ptr<const StructureBuild> build);
  std::shared_ptr<const StructureBuild> structure_at(Object& device, uint64_t address);

  // A capture learns when an object that it watches is renamed or destroyed.
  struct Change {
    ObjectId id;
    std::optional<std::string> name;  // Empty if it was destroyed.
  };
  void watch(Object& object, bool watched);
  std::vector<Change> take_changes();

 private:
  std::mutex mutex_;
  uint64_t last_id_ = 0;
  std::unordered_map<ObjectId, ObjectPtr> live_;
  std::vector<Change> changes_;
  std::unordered_set<ObjectId> inactive_;
};

Registry& registry();

}  // namespace fp::record
