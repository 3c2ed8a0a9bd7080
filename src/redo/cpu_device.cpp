#include "redo/cpu_device.h"

#include "base/version.h"

namespace fp::redo {

Adapter cpu_adapter() {
  return {.name = std::string(kCpuRuntime),
          .driver = text("Frameproof {}", tool_version()),
          .software = true};
}

CpuDevice::CpuDevice(const RuntimeRequest& request) : time_limit_(request.watchdog) {
  if (!request.adapter.empty() && request.adapter != "0" &&
      lower_case(request.adapter) != kCpuRuntime)
    bad_input("--runtime cpu has no adapter '{}'", request.adapter);
}

RanOn CpuDevice::ran_on() const {
  const Adapter only = cpu_adapter();
  return {.runtime = std::string(kCpuRuntime), .adapter = only.name, .driver = only.driver};
}

}  // namespace fp::redo
