// One use of a part of a resource by one call, and a collector of them.
#pragma once

#include "d3d12/interpret/objects.h"
#include "model/action.h"
#include "model/range_map.h"
#include "model/region.h"

namespace fp {

struct Use {
  D3D12_RESOURCE_STATES state{};  // That the use needs.
  bool writes = false;
  Certainty certainty = Certainty::Declared;
  const PipelineShader* shader = nullptr;
  bool atomic = false;
  Role role{};

  // Of two reads: whether the planner treats them the same.
  bool is_like(const Use& other) const {
    return state == other.state && certainty == other.certainty && role == other.role;
  }
};

constexpr Use reading(Role role, D3D12_RESOURCE_STATES state, Certainty certainty = {}) {
  return {.state = state, .certainty = certainty, .role = role};
}
constexpr Use writing(Role role, D3D12_RESOURCE_STATES state, Certainty certainty = {}) {
  return {.state = state, .writes = true, .certainty = certainty, .role = role};
}

// What drawing to the view does.
Use target_use(const Descriptor& view, Role role = Role::Target);

struct Access {
  TrackedResource* resource = nullptr;
  Region region;
  Use use;
  DXGI_FORMAT format = DXGI_FORMAT_UNKNOWN;  // The view's.
  bool by_address = false;  // It may as well be to a placed buffer that overlaps this one.

  // It is to the acceleration structure that starts at the region, whose bytes are opaque.
  bool is_structure() const {
    return use.state == D3D12_RESOURCE_STATE_RAYTRACING_ACCELERATION_STRUCTURE;
  }
  uint64_t address() const { return resource->info.address + region.first; }
};

// The heap of a placed buffer, or else the buffer itself, and the bytes of that.
std::pair<ObjectId, Range> in_memory(const Access& access);

// Bytes of a buffer, or subresources of a texture.
Range parts_of(const Access& access);

// Leaves out what is dead, and what lies outside its resource.
class Accesses {
 public:
  static constexpr uint64_t kToTheEnd = UINT64_MAX;

  explicit Accesses(Objects& objects) : objects_(&objects) {}

  void add_whole(ObjectId resource, Use use);
  void add_subresource(ObjectId texture, uint32_t subresource, Use use);
  void add_bytes(ObjectId buffer, uint64_t offset, uint64_t size, Use use);
  void add_address(uint64_t address, uint64_t size, Use use);
  void add_structure(uint64_t address, Use use);
  // The planes that a depth-stencil view cannot write are only read.
  void add_view(const Descriptor& view, Use use);
  void add_targets(std::span<const Descriptor> views);
  // A shader resource view is added with all planes, since runtimes put them back only together.
  // This leaves the one that a shader sees of that view, which must be all that was added.
  void keep_seen_plane(const Descriptor& view);

  Objects& objects() const { return *objects_; }
  std::vector<Access>& all() { return all_; }
  const std::vector<Access>& all() const { return all_; }

 private:
  Objects* objects_;
  std::vector<Access> all_;
};

}  // namespace fp
