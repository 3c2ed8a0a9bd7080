#include "d3d12/record/device_work.h"

#include "d3d12/record/registry.h"

namespace fp::record {

DeviceWork::DeviceWork(const ObjectPtr& device, uint64_t budget, Ordering ordering)
    : device_(device),
      budget_(budget),
      ordering_(ordering),
      gpu_(device->real_as<ID3D12Device>(), device->as<Device>()->hidden),
      player_(gpu_, budget) {}

void DeviceWork::set_aside_for(const ObjectPtr& queue, std::vector<SubmittedList>& lists) {
  lane_of(queue->id);
  for (SubmittedList& list : lists)
    list.spare = std::make_shared<OwnList>(gpu_, queue->as<Queue>()->desc.Type);
}

void DeviceWork::lend_spares(const ObjectPtr& queue, std::vector<SubmittedList>& lists) {
  lane_of(queue->id);
  const D3D12_COMMAND_LIST_TYPE type = queue->as<Queue>()->desc.Type;
  auto& spares = spares_[type];
  while (spares.size() < lists.size()) spares.push_back(std::make_shared<OwnList>(gpu_, type));
  for (size_t i = 0; i < lists.size(); ++i) lists[i].spare = spares[i];
}

InFlight DeviceWork::submit(const ObjectPtr& queue, Batch batch) {
  const ObjectId id = queue ? queue->id : ObjectId::None;
  ID3D12CommandQueue* real = queue ? queue->real_as<ID3D12CommandQueue>() : own_queue();
  // Whatever can fail does so before the work is submitted.
  if (ordering_ == Ordering::Strict && !batch.bare) mark_other_queues(id, batch);
  Lane& lane = lane_of(id);
  for (const auto& [other_id, other] : lanes_) {
    if (other_id == id || other.safe_value <= lane.waited[other_id]) continue;
    real->Wait(other.fence.get(), other.safe_value);
    lane.waited[other_id] = other.safe_value;
    batch.kept.push_back(other.fence);
  }
  if (!batch.lists.empty()) real->ExecuteCommandLists(batch.lists.size(), batch.lists.data());
  signal(real, lane);
  if (ordering_ == Ordering::Strict && !(queue && queue->as<Queue>()->blocked))
    lane.safe_value = lane.value;
  return {shared_from_this(), std::move(batch), lane.fence, lane.value, queue};
}

ID3D12CommandQueue* DeviceWork::own_queue() {
  if (!own_queue_) {
    const D3D12_COMMAND_QUEUE_DESC desc{D3D12_COMMAND_LIST_TYPE_DIRECT};
    own_queue_ = gpu_.make<ID3D12CommandQueue>("making a queue", [&](auto& iid, auto out) {
      return gpu_.device()->CreateCommandQueue(&desc, iid, out);
    });
  }
  return own_queue_.get();
}

DeviceWork::Lane& DeviceWork::lane_of(ObjectId queue) {
  Lane& lane = lanes_[queue];
  if (!lane.fence) {
    lane.fence = gpu_.make<ID3D12Fence>("making a fence", [&](auto& iid, auto out) {
      return gpu_.device()->CreateFence(0, D3D12_FENCE_FLAG_NONE, iid, out);
    });
  }
  return lane;
}

void DeviceWork::signal(ID3D12CommandQueue* queue, Lane& lane) {
  // The program's other queues will wait for it. If it fails twice, the device is removed, and its
  // fences all read as done.
  if (FAILED(queue->Signal(lane.fence.get(), ++lane.value)))
    queue->Signal(lane.fence.get(), lane.value);
  lane.unsignalled = false;
}

void DeviceWork::mark_other_queues(ObjectId except, Batch& batch) {
  for (const ObjectId id : registry().queues_of(*device_)) {
    Hold other(registry().find(id));
    if (id == except || !other || other->as<Queue>()->blocked) continue;
    Lane& lane = lane_of(id);
    if (lane.unsignalled) {
      signal(other->real_as<ID3D12CommandQueue>(), lane);
      batch.kept.push_back(std::make_shared<Hold>(std::move(other)));
    }
    lane.safe_value = lane.value;
  }
}

}  // namespace fp::record
