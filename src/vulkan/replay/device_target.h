// Replays on a device. It waits for each submission before the next.
#pragma once

#include "vulkan/replay/replay.h"
#include "vulkan/replay/replayed_objects.h"

namespace fp::vk {

class DeviceTarget : public ReplayTarget {
 public:
  DeviceTarget(const std::shared_ptr<ReplayDevice>& device, const FrameFile& file);
  ~DeviceTarget() override;

  void replay(StepSource& source, ReplayObserver& observer, const ReplayOptions& options) override;

 private:
  struct Made {
    std::shared_ptr<ReplayDevice> device;
    ReplayedObjects objects;
  };

  std::unique_ptr<Made> made_;
  bool has_stalled_ = false;
};

}  // namespace fp::vk
