// The program's objects as the planner and the player see them during one submission.
#pragma once

#include <memory_resource>

#include "d3d12/plan/initial_contents.h"
#include "d3d12/record/hold.h"
#include "d3d12/record/reached_slots.h"
#include "d3d12/record/tape_skim.h"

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

  std::pmr::monotonic_buffer_resource memory_;
  std::pmr::unordered_map<ObjectId, ObjectPtr> kept_{&memory_};
};

// Whatever is looked up is held, and described for the capture if there is one. A resource that
// `contents` has as settled is looked up only by its id.
class LiveObjects : public LiveResources {
 public:
  LiveObjects(ObjectPtr device, DescribedObjects* described,
              const InitialContents* contents = nullptr);
  LiveObjects(const LiveObjects&) = delete;
  LiveObjects& operator=(const LiveObjects&) = delete;

  // Null if it is gone.
  Object* find(ObjectId id);
  // 0 if what was there is gone.
  uint64_t live_address(uint64_t address);
  uint64_t live_handle(uint64_t gpu_handle);

  // Looks up all that the list names. False if any of it is gone.
  bool look_up(const TapeSkim& skim);

  // Of the slots that were looked up, those that differ from what the capture has.
  void write_descriptors(Journal& journal);
  // From now on it leaves the capture alone, and only holds what is looked up.
  void stop_describing() {
    described_ = nullptr;
    contents_ = nullptr;
  }
  // Whoever keeps this keeps the objects alive.
  std::shared_ptr<void> holds() const { return found_; }

  TrackedResource* resource(ObjectId id) override;
  const PipelineInfo* pipeline(ObjectId id) override;
  ObjectId program_owner(const Identifier& program) override;
  const RootSignature* root_signature(ObjectId id) override;
  const CommandSignatureInfo* command_signature(ObjectId id) override;
  const DescriptorHeapInfo* descriptor_heap(ObjectId id) override;
  Descriptor descriptor(ObjectId heap, uint32_t index) override;
  void for_descriptors(ObjectId heap, Range slots, SlotPurpose purpose,
                       const std::function<void(const Descriptor&)>& visit) override;
  std::optional<BufferPlace> locate(uint64_t address) override;
  bool is_settled(ObjectId id) override {
    return contents_ && contents_->is_settled(id) && !found_->entries.contains(id);
  }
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
    // By the upper bits of an address that was looked up.
    std::pmr::unordered_map<uint64_t, BufferStretch> stretches{&memory};
  };

  Entry& entry(ObjectId id);
  template <class T>
  const T* learnt(ObjectId id, std::optional<T> Learnt::* member);
  ReachedSlots::Resolved resolved(Descriptor view);

  ObjectPtr device_;
  DescribedObjects* described_;
  const InitialContents* contents_;
  std::shared_ptr<Found> found_ = std::make_shared<Found>();
  BufferStretch latest_;
  ReachedSlots slots_{std::bind_front(&LiveObjects::resolved, this)};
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
