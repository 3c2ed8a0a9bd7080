#include "d3d12/record/relay.h"

#include "d3d12/record/backlog.h"

namespace fp::record {
namespace {

// So much is kept for the next frame's builds. One submission may take more.
constexpr uint64_t kIdleReadback = 64 * kMiB;

}  // namespace

void Relay::play(const ObjectPtr& queue, const std::vector<SubmittedList>& lists, bool& submitted,
                 RelayOptions options) {
  backlog().catch_up();
  LiveObjects live(queue->device, nullptr);
  live.find(queue->id);
  LiveHost host(in_flight_, work_on(queue->device), queue, live);
  host.submitted = &submitted;
  host.at_split = std::move(options.at_split);
  host.timed = std::move(options.timed);
  host.profile = options.profile;
  if (trail_) host.leave_trail(*trail_, lists, {});
  host.keep_builds(lists);
  host.keep_edits(lists);
  std::vector<PlayedList> played = played_lists(lists);
  for (size_t i = 0; i < lists.size() && options.only_if_needed; ++i) {
    if (!must_be_played(*lists[i].tape)) played[i] = {lists[i].tape->effects.view(), lists[i].real};
  }
  host.play(played, options.plan);
}

DeviceWork& Relay::work_on(const ObjectPtr& device) {
  auto& work = devices_[device->id];
  if (!work) work = std::make_shared<DeviceWork>(device, kIdleReadback, Ordering::Free);
  return *work;
}

void Relay::forget_device(ObjectId device) {
  drain();
  devices_.erase(device);
}

}  // namespace fp::record
