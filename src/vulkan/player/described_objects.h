// Makes the objects that need no memory and no change: pipelines, and all that those are made of.
#pragma once

#include "vulkan/player/gpu.h"

namespace fp::vk {

// `info` has real handles. The result points where the new handle does, and is null for an object
// of another type. Throws an Error that says `what` could not be done.
std::shared_ptr<void> make_as_described(const Gpu& gpu, VkBaseOutStructure& info,
                                        std::string_view what);

}  // namespace fp::vk
