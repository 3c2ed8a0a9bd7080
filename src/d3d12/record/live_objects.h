// The program's objects as the planner and the player see them during one submission.
#pragma once

#include <memory_resource>

#include "d3d12/record/described_objects.h"
#include "d3d12/record/hold.h"

namespace fp::record {

// For following states while no capture runs.
class LiveResources : public Objects {
 public:
  TrackedResource* resource(ObjectId id) override { return unheld(id); }
  std::vector<TrackedResource*> aliases(const TrackedResource& resource) override;
  std::vector<TrackedResource*> inactive() override;
  void set_active(TrackedResource& resource, bool active) override;

 private:
  TrackedResource* unheld(ObjectId id);
  std::vector<TrackedResource*> all_unheld(const auto& ids);

  std::vector<ObjectPtr> kept_;
};

// Whatever is looked up is held, and described for the capture if there is one.
class LiveObjects : public LiveResources {
 public:
  LiveObjects(ObjectPtr device, DescribedObjects* described);

  // Null if it is gone.
  Object* find(ObjectId id);
  // 0 if what was there is gone.
  uint64_t live_address(uint64_t address);
  uint64_t live_handle(uint64_t gpu_handle);

  // The slots that were looked up, where they differ from what the capture has.
  steps::Descriptors take_descriptors();
  // Whoever keeps this keeps the objects alive.
  std::shared_ptr<void> holds() const { return found_; }

  TrackedResource* resource(ObjectId id) override;
  const PipelineInfo* pipeline(ObjectId id) override;
  ObjectId program_owner(const Identifier& program) override;
  const RootSignature* root_signature(ObjectId id) override;
  const CommandSignatureInfo* command_signature(ObjectId id) override;
  const DescriptorHeapInfo* descriptor_heap(ObjectId id) override;
  Descriptor descriptor(ObjectId heap, uint32_t index) override;
  std::optional<BufferPlace> locate(uint64_t address) override;
  std::string name(ObjectId id) override;

 private:
  struct Entry {
    Hold hold;
    Described* described = nullptr;
  };

  // Wine's heap slows down with each of the many small blocks that a large submission would take.
  struct Found {
    std::pmr::monotonic_buffer_resource memory;
    std::pmr::unordered_map<ObjectId, Entry> entries{&memory};
    std::pmr::unordered_map<uint64_t, std::optional<BufferPlace>> places{&memory};
  };

  Entry& entry(ObjectId id);
  template <class T>
  const T* learnt(ObjectId id, std::optional<T> Described::* member);

  ObjectPtr device_;
  DescribedObjects* described_;
  std::shared_ptr<Found> found_ = std::make_shared<Found>();

  std::vector<steps::Slot> changed_slots_;
};

// Looks up, and so describes, all that the calls name which are decoded with it.
class LookUp : public api::Translator {
 public:
  explicit LookUp(LiveObjects& live) : live_(live) {}

  void* object(ObjectId id) override {
    live_.find(id);
    return api::pointer_for<void>(id);
  }
  uint64_t address(uint64_t address) override {
    live_.locate(address);
    return address;
  }
  uint64_t gpu_handle(uint64_t handle) override {
    live_.live_handle(handle);
    return handle;
  }

 private:
  LiveObjects& live_;
};

}  // namespace fp::record
