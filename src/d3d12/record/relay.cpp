#include "d3d12/record/relay.h"

namespace fp::record {

void Relay::play(const ObjectPtr& queue, const std::vector<SubmittedList>& lists, bool& submitted,
                 const Plan& plan, std::function<void()> at_cut) {
  auto& work = devices_[queue->device->id];
  if (!work) work = std::make_shared<DeviceWork>(queue->device, kMiB, Ordering::Free);
  LiveObjects live(queue->device, nullptr);
  live.find(queue->id);
  LiveHost host(in_flight_, *work, queue, live);
  host.submitted = &submitted;
  host.at_cut = std::move(at_cut);
  if (trail_) host.leave_trail(*trail_, lists, {});
  host.play(played_lists(lists), plan);
}

void Relay::forget_device(ObjectId device) {
  in_flight_.drain();
  devices_.erase(device);
}

}  // namespace fp::record
