// Finds what a capture needs and a device lacks, without running any of it.
#pragma once

#include "vulkan/replay/replay_device.h"

namespace fp::vk {

std::set<std::string> find_lacks(const FrameFile& file, const ReplayDevice& device);

}  // namespace fp::vk
