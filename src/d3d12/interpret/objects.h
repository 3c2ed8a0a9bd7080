// What is known of the program's objects, and how it asks for them.
#pragma once

#include <algorithm>
#include <array>
#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "base/hash.h"
#include "d3d12/api/descriptor.h"
#include "d3d12/interpret/address_map.h"
#include "d3d12/interpret/command_signature.h"
#include "d3d12/interpret/exports.h"
#include "d3d12/interpret/layouts.h"
#include "d3d12/shader/root_signature.h"
#include "d3d12/shader/shader_info.h"

namespace fp {

struct ResourceInfo {
  ObjectId id = ObjectId::None;
  ObjectId device = ObjectId::None;
  D3D12_RESOURCE_DESC desc{};
  D3D12_HEAP_PROPERTIES memory{.Type = D3D12_HEAP_TYPE_DEFAULT};
  ObjectId heap = ObjectId::None;  // Of a placed resource.
  uint64_t heap_offset = 0;
  uint64_t heap_bytes = 0;  // What it takes there, on the driver that it was made on.
  uint64_t address = 0;     // Of a buffer.
  bool reserved = false;
  bool back_buffer = false;
  std::vector<D3D12_CLEAR_VALUE> clear_value;  // One or none.
  std::vector<DXGI_FORMAT> castable_formats;

  Range in_heap() const { return {heap_offset, heap_offset + heap_bytes}; }
};

struct SubresourceState {
  D3D12_RESOURCE_STATES state = D3D12_RESOURCE_STATE_COMMON;
  D3D12_RESOURCE_STATES split_to = D3D12_RESOURCE_STATE_COMMON;
  bool splitting = false;  // A split barrier from `state` to `split_to` has begun.
  bool promoted = false;
  Layouts layouts;  // While these are enhanced, `state` is only like them.

  bool operator==(const SubresourceState&) const = default;
};

// The arguments of SetSamplePositions. With no samples, they are where the runtime puts them.
struct SamplePattern {
  uint8_t samples = 0;
  uint8_t pixels = 0;
  std::array<std::array<int8_t, 2>, 16> positions{};

  bool operator==(const SamplePattern&) const = default;
};

struct ResourceState {
  std::vector<SubresourceState> subresources;
  bool active = true;  // False once another placed resource has taken its memory, and for a placed
                       // target until its first use.
  // Of depth: the pattern that was set at its latest barrier, and must be at the next.
  SamplePattern sample_pattern;

  bool operator==(const ResourceState&) const = default;
};

struct TrackedResource {
  ResourceInfo info;
  ResourceState state;
};

struct DescriptorHeapInfo {
  ObjectId id = ObjectId::None;
  D3D12_DESCRIPTOR_HEAP_DESC desc{};
  uint64_t gpu_start = 0;
  uint32_t increment = 1;

  std::optional<uint32_t> index_of(uint64_t gpu_handle) const {
    // Another heap's handles may lie between this one's.
    if (gpu_handle < gpu_start || increment == 0 || (gpu_handle - gpu_start) % increment != 0)
      return std::nullopt;
    const uint64_t index = (gpu_handle - gpu_start) / increment;
    return index < desc.NumDescriptors ? std::optional<uint32_t>(index) : std::nullopt;
  }
};

struct PipelineShader {
  Hash hash;
  ShaderInfo info;
  bool readable = true;  // If not, it may reach all that the root signature offers.

  std::string_view stage() const { return readable ? stage_name(info.stage) : "unknown"; }
};

// Stands for a shader whose bytecode cannot be read with one that may reach anything.
std::shared_ptr<const PipelineShader> pipeline_shader(Hash hash, ByteView bytecode);

struct PipelineInfo {
  std::vector<std::shared_ptr<const PipelineShader>> shaders;
  bool streams_output = false;
  std::shared_ptr<const Exports> exports;  // Of a state object.

  // A state object has the shaders of its parts too.
  void include(const PipelineInfo& part) {
    for (const auto& shader : part.shaders) {
      if (!std::ranges::contains(shaders, shader)) shaders.push_back(shader);
    }
  }
};

// One way in which a submission's shaders read slots.
struct SlotPurpose {
  uint32_t number = 0;  // From 1.
  bool promotes = false;
};

// Every look-up gives null for an object that is dead, unknown or of another kind. This base class
// knows none, which is enough to tell the kinds of calls and their scope.
class Objects {
 public:
  virtual ~Objects() = default;

  virtual TrackedResource* resource(ObjectId) { return nullptr; }
  // The other placed resources that share memory with it.
  virtual std::vector<TrackedResource*> aliases(const TrackedResource&) { return {}; }
  // Those that have lost their memory to another.
  virtual std::vector<TrackedResource*> inactive();
  virtual void set_active(TrackedResource& resource, bool active);

  virtual const PipelineInfo* pipeline(ObjectId) { return nullptr; }
  // The state object that has a work graph or a generic program.
  virtual ObjectId program_owner(const Identifier&) { return ObjectId::None; }
  virtual const RootSignature* root_signature(ObjectId) { return nullptr; }
  virtual const CommandSignatureInfo* command_signature(ObjectId) { return nullptr; }
  virtual const DescriptorHeapInfo* descriptor_heap(ObjectId) { return nullptr; }
  // As the GPU will see it. `index` is inside the heap.
  virtual Descriptor descriptor(ObjectId /*heap*/, uint32_t /*index*/) { return {}; }
  // Those of the slots. One may be left out if it is unwritten or settled, or equals another that
  // was given for that `purpose`.
  virtual void for_descriptors(ObjectId heap, Range slots, SlotPurpose purpose,
                               const std::function<void(const Descriptor&)>& visit);
  virtual std::optional<BufferPlace> locate(uint64_t /*address*/) { return std::nullopt; }
  // Whether it is of no interest that a shader or the input assembler reads the resource.
  virtual bool is_settled(ObjectId) { return false; }
  virtual std::string name(ObjectId) { return {}; }

 private:
  std::set<ObjectId> inactive_;
};

Objects& no_objects();

}  // namespace fp
