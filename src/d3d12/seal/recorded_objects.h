// The program's objects, as the records read so far describe them.
#pragma once

#include <map>
#include <unordered_map>

#include "d3d12/seal/pipeline_tables.h"

namespace fp {

// The runtime's own description of what ExecuteIndirect reads.
struct IndirectLayout {
  CommandSignatureInfo info;
  std::vector<D3D12_INDIRECT_ARGUMENT_DESC> arguments;
};

// It does not follow the states of resources.
class RecordedObjects : public Objects {
 public:
  explicit RecordedObjects(const PipelineTables& pipelines) : pipelines_(pipelines) {}

  void add(const records::Resource& resource);
  void add(const records::DescriptorHeap& heap);
  void add(const records::Queue& queue) { devices_[queue.id] = queue.device; }
  void add(const records::Created& created);
  void add(const records::Descriptors& descriptors);
  void add(const records::Destroyed& destroyed);
  void add(const records::Restart&);

  // Addresses are those of this queue's device from now on.
  void use_queue(ObjectId queue) { device_ = devices_[queue]; }

  const SealedPipeline* sealed_pipeline(ObjectId id) const { return pipelines_.find(id); }
  const IndirectLayout* indirect_layout(ObjectId id) const;
  // Those that a submission could reach, by index.
  const std::map<uint32_t, Descriptor>& slots(ObjectId heap) { return slots_[heap]; }

  TrackedResource* resource(ObjectId id) override;
  std::vector<TrackedResource*> aliases(const TrackedResource&) override { return {}; }
  const PipelineInfo* pipeline(ObjectId id) override;
  const RootSignature* root_signature(ObjectId id) override;
  const CommandSignatureInfo* command_signature(ObjectId id) override;
  const DescriptorHeapInfo* descriptor_heap(ObjectId id) override;
  Descriptor descriptor(ObjectId heap, uint32_t index) override;
  std::optional<BufferPlace> locate(uint64_t address) override;
  std::string name(ObjectId) override { return {}; }

 private:
  const PipelineTables& pipelines_;
  std::unordered_map<ObjectId, TrackedResource> resources_;
  std::unordered_map<ObjectId, RootSignature> root_signatures_;
  std::unordered_map<ObjectId, IndirectLayout> indirect_layouts_;
  std::unordered_map<ObjectId, DescriptorHeapInfo> heaps_;
  std::unordered_map<ObjectId, std::map<uint32_t, Descriptor>> slots_;
  std::unordered_map<ObjectId, ObjectId> devices_;      // By queue.
  std::unordered_map<ObjectId, AddressMap> addresses_;  // By device.
  ObjectId device_ = ObjectId::None;
};

}  // namespace fp
