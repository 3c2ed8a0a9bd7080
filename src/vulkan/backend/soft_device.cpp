#include "vulkan/backend/soft_device.h"

#include "redo/cpu_prober.h"
#include "vulkan/backend/replayer.h"
#include "vulkan/soft/soft_bench.h"
#include "vulkan/soft/soft_replay.h"

namespace fp::vk {

std::unique_ptr<Replayer> SoftDevice::load(const FrameFile& file, const Rules& rules) {
  return make_replayer(file, rules, std::make_unique<soft::SoftTarget>(settings(file)), ran_on(),
                       {});
}

std::unique_ptr<Prober> SoftDevice::probe(const FrameFile& file) {
  return redo::make_prober(soft::make_bench(file, settings(file)));
}

}  // namespace fp::vk
