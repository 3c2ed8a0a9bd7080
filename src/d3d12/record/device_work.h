// Submits the tool's batches to one device's queues.
#pragma once

#include "d3d12/record/journal.h"

namespace fp::record {

enum class Ordering : uint8_t {
  // Each batch waits for all that was submitted before it, so a capture's order is the GPU's.
  Strict,
  Free,
};

class DeviceWork : public std::enable_shared_from_this<DeviceWork> {
 public:
  DeviceWork(const ObjectPtr& device, uint64_t budget, Ordering ordering);

  const Gpu& gpu() const { return gpu_; }
  uint64_t budget() const { return budget_; }

  Player& player() { return player_; }

  // Makes all that it takes to run these lists later with no copies, whatever fails by then.
  void set_aside_for(const ObjectPtr& queue, std::vector<SubmittedList>& lists);

  // The same for one submission at a time. Its spares serve the next, unless they are forgotten.
  void lend_spares(const ObjectPtr& queue, std::vector<SubmittedList>& lists);
  void forget_spares() { spares_.clear(); }

  // To one of the program's queues, or with null to a direct queue of the tool's own.
  InFlight submit(const ObjectPtr& queue, Batch batch);

  // The queue was given work that is not ours.
  void note_foreign_work(ObjectId queue) { lanes_[queue].unsignalled = true; }

 private:
  struct Lane {
    Owned<ID3D12Fence> fence;
    uint64_t value = 0;
    uint64_t safe_value = 0;  // The highest that is sure to be reached.
    bool unsignalled = true;  // The queue may have work behind our last signal.
    std::map<ObjectId, uint64_t> waited;
  };

  ID3D12CommandQueue* own_queue();
  Lane& lane_of(ObjectId queue);
  static void signal(ID3D12CommandQueue* queue, Lane& lane);
  void mark_other_queues(ObjectId except, Batch& batch);

  ObjectPtr device_;
  uint64_t budget_;
  Ordering ordering_;
  Gpu gpu_;
  Player player_;
  std::map<D3D12_COMMAND_LIST_TYPE, std::vector<std::shared_ptr<OwnList>>> spares_;
  Owned<ID3D12CommandQueue> own_queue_;
  std::map<ObjectId, Lane> lanes_;  // The tool's own is under None.
};

}  // namespace fp::record
