// The one place that names the back ends.
#include "cli/command_line.h"
#include "d3d12/backend/backend.h"
#include "vulkan/backend/backend.h"

namespace fp {

std::vector<const Backend*> all_backends() { return {&d3d12_backend(), &vk::vulkan_backend()}; }

}  // namespace fp
