// The CPU as a runtime for Vulkan's captures.
#pragma once

#include "redo/cpu_device.h"

namespace fp::vk {

class SoftDevice : public redo::CpuDevice {
 public:
  using CpuDevice::CpuDevice;

  std::unique_ptr<Replayer> load(const FrameFile& file, const Rules& rules) override;
  std::unique_ptr<Prober> probe(const FrameFile& file) override;
};

}  // namespace fp::vk
