// The program's objects, as the steps read so far describe them.
#pragma once

#include "d3d12/stored/step_source.h"
#include "d3d12/stored/stored_slots.h"

namespace fp {

// Resources have the states that their steps gave, until a StateTracker or the planner moves
// them.
class StoredObjects : public Objects {
 public:
  // Null for a shader that the capture lacks.
  using Shaders = std::function<std::shared_ptr<const PipelineShader>(Hash)>;

  explicit StoredObjects(Shaders shaders) : shaders_(std::move(shaders)) {}
  explicit StoredObjects(StepSource& source);

  // Any step of the capture, in order. A submission or a Present only chooses its queue.
  void follow(const Step& step);

  void add(const steps::Resource& resource);
  void add(const steps::DescriptorHeap& heap);
  void add(const steps::Queue& queue) { queues_[queue.id] = queue; }
  void add(const steps::Name& name) { names_[name.id] = name.name; }
  void add(const steps::Created& created);
  void add(const steps::Exported& exported);
  void add(const steps::Descriptors& descriptors);
  void add(const steps::Destroyed& destroyed);
  void add(const steps::Restart&);

  // Addresses are those of this queue's device from now on.
  void use_queue(ObjectId queue) { device_ = queues_[queue].device; }
  D3D12_COMMAND_LIST_TYPE queue_type(ObjectId queue) { return queues_[queue].desc.Type; }

  // Those that a submission could reach.
  const StoredSlots& slots() const { return slots_; }

  TrackedResource* resource(ObjectId id) override;
  std::vector<TrackedResource*> aliases(const TrackedResource& resource) override;
  const PipelineInfo* pipeline(ObjectId id) override;
  ObjectId program_owner(const Identifier& program) override { return programs_[program]; }
  const RootSignature* root_signature(ObjectId id) override;
  const CommandSignatureInfo* command_signature(ObjectId id) override;
  const DescriptorHeapInfo* descriptor_heap(ObjectId id) override;
  Descriptor descriptor(ObjectId heap, uint32_t index) override { return slots_.at(heap, index); }
  std::optional<BufferPlace> locate(uint64_t address) override;
  std::string name(ObjectId id) override { return names_[id]; }

 private:
  void forget_place(ObjectId id);

  Shaders shaders_;
  std::unordered_map<ObjectId, PipelineInfo> pipelines_;
  std::unordered_map<ObjectId, std::string> names_;
  std::unordered_map<ObjectId, NamedRanges> placed_;  // By heap.
  std::unordered_map<ObjectId, TrackedResource> resources_;
  std::unordered_map<ObjectId, RootSignature> root_signatures_;
  std::unordered_map<ObjectId, CommandSignatureInfo> command_signatures_;
  std::map<Identifier, ObjectId> programs_;
  std::unordered_map<ObjectId, DescriptorHeapInfo> heaps_;
  StoredSlots slots_;
  std::unordered_map<ObjectId, steps::Queue> queues_;
  std::unordered_map<ObjectId, AddressMap> addresses_;  // By device.
  ObjectId device_ = ObjectId::None;
};

}  // namespace fp
