// Makes a capture's objects again, and translates what named them in the captured run.
#pragma once

#include <map>
#include <set>
#include <unordered_map>

#include "d3d12/api/com.h"
#include "d3d12/replay/replayed_memory.h"
#include "d3d12/stored/step_source.h"

namespace fp {

class ReplayedObjects : public api::Translator {
 public:
  ReplayedObjects(ID3D12Device* device, StepSource& source, std::set<ObjectId> overlapping = {})
      : device_(device), source_(source), memory_(device, std::move(overlapping)) {}

  void add(const steps::Resource& body);
  void add(const steps::Heap& body) { memory_.add(body); }
  void add(const steps::DescriptorHeap& body);
  void add(const steps::Queue& body);
  void add(const steps::Created& body);
  void add(const steps::Descriptors& body);
  void add(const steps::Destroyed& body);

  void map_tiles(const steps::Tiles& body, ID3D12CommandQueue* queue);

  // Addresses are translated as that queue's device gave them out. Throws if it is no queue.
  ID3D12CommandQueue* use_queue(ObjectId id);
  void use_device(ObjectId id) { current_device_ = id; }
  // Null if it is no live resource.
  const ResourceInfo* resource(ObjectId id) const;

  // The address and the size of the memory that stands for a captured acceleration structure, or 0.
  uint64_t structure(uint64_t captured) const;
  uint64_t structure_size(uint64_t captured) const;
  // Its earlier memory lives on, since a top level may name it.
  void give_structure_memory(uint64_t captured, uint64_t size);

  // The encoded calls for a list of this type that move new resources into their captured states.
  Bytes take_first_barriers(D3D12_COMMAND_LIST_TYPE type);

  void* object(ObjectId id) override;
  uint64_t address(uint64_t address) override;
  uint64_t gpu_handle(uint64_t handle) override;
  ByteView shader(Hash hash) override;

 private:
  struct DescriptorHeap {
    DescriptorHeapInfo captured;
    D3D12_CPU_DESCRIPTOR_HANDLE cpu{};
    D3D12_GPU_DESCRIPTOR_HANDLE gpu{};
    uint32_t increment = 0;
  };

  struct StructureMemory {
    ObjectId owner{};                          // The buffer that held it.
    std::vector<Com<ID3D12Resource>> buffers;  // The last is in use.
    uint64_t size = 0;
  };
  using DeviceAddress = std::pair<ObjectId, uint64_t>;

  void write_slot(const steps::Slot& slot);

  ID3D12Device* device_;
  StepSource& source_;
  ReplayedMemory memory_;
  std::unordered_map<ObjectId, Com<IUnknown>> objects_;
  std::unordered_map<ObjectId, ResourceInfo> resources_;
  std::unordered_map<ObjectId, DescriptorHeap> descriptor_heaps_;
  std::unordered_map<ObjectId, ObjectId> queue_devices_;
  std::map<ObjectId, AddressMap> addresses_;  // By captured device.
  std::map<DeviceAddress, StructureMemory> structures_;
  std::set<ObjectId> structure_buffers_;
  std::map<std::pair<ObjectId, uint32_t>, Descriptor> structure_slots_;  // By heap and index.
  ObjectId current_device_ = ObjectId::None;
  std::array<ObjectId, 2> bound_heaps_{};  // Of views, and of samplers.
  std::vector<D3D12_RESOURCE_BARRIER> first_barriers_;
  std::map<D3D12_COMMAND_LIST_TYPE, LayoutBarriers> first_layouts_;
  std::vector<Bytes> shaders_;
};

}  // namespace fp
