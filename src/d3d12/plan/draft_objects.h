// The objects with copies of their states, which the planner moves in place of the real ones.
#pragma once

#include <unordered_map>

#include "d3d12/interpret/objects.h"

namespace fp {

struct NewState {
  TrackedResource* resource = nullptr;
  ResourceState state;
};

// Gives each resource its new state, and leaves the old one in `states`.
void swap_states(std::span<NewState> states, Objects& objects);

class DraftObjects : public Objects {
 public:
  explicit DraftObjects(Objects& real) : real_(real) {}

  // It must have been looked up.
  TrackedResource& original(ObjectId id) const { return *drafts_.at(id).original; }
  // Those that differ from the real ones.
  std::vector<NewState> take_changes();

  TrackedResource* resource(ObjectId id) override;
  std::vector<TrackedResource*> aliases(const TrackedResource& of) override {
    return drafts_of(real_.aliases(of));
  }
  std::vector<TrackedResource*> inactive() override;
  void set_active(TrackedResource& resource, bool active) override;

  const PipelineInfo* pipeline(ObjectId id) override { return real_.pipeline(id); }
  ObjectId program_owner(const Identifier& program) override {
    return real_.program_owner(program);
  }
  const RootSignature* root_signature(ObjectId id) override { return real_.root_signature(id); }
  const CommandSignatureInfo* command_signature(ObjectId id) override {
    return real_.command_signature(id);
  }
  const DescriptorHeapInfo* descriptor_heap(ObjectId id) override {
    return real_.descriptor_heap(id);
  }
  Descriptor descriptor(ObjectId heap, uint32_t index) override {
    return real_.descriptor(heap, index);
  }
  void for_descriptors(ObjectId heap, Range slots, SlotPurpose purpose,
                       const std::function<void(const Descriptor&)>& visit) override {
    real_.for_descriptors(heap, slots, purpose, visit);
  }
  std::optional<BufferPlace> locate(uint64_t address) override { return real_.locate(address); }
  bool is_settled(ObjectId id) override { return real_.is_settled(id); }
  std::string name(ObjectId id) override { return real_.name(id); }

 private:
  struct Draft {
    explicit Draft(TrackedResource& of) : original(&of), copy(of) {}

    TrackedResource* original;
    TrackedResource copy;
    bool named = false;  // It was asked for by its id, not merely met as an alias.
  };

  std::vector<TrackedResource*> drafts_of(std::vector<TrackedResource*> originals);

  Objects& real_;
  // Wine's heap slows down with each of the many small blocks that a large submission would take.
  std::pmr::monotonic_buffer_resource memory_;
  std::pmr::unordered_map<ObjectId, Draft> drafts_{&memory_};
  std::set<TrackedResource*> inactive_drafts_;
  bool knows_all_inactive_ = false;
};

}  // namespace fp
