// Checks that the runtime loads, and makes a device on the default adapter.
#include "base/error.h"
#include "cli/doctor.h"
#include "cli/runtime_place.h"
#include "d3d12/replay/runtime_guard.h"

namespace fp {

std::vector<Diagnosis> diagnose_system(const std::string& runtime, bool /*installed*/) {
  catch_crashes();
  try {
    const Adapter adapter = open_runtime(locate_runtime(runtime), "", false).adapter;
    return {{"runtime", runtime.empty() ? "the system's d3d12.dll" : runtime, ""},
            {"adapter", adapter.name, ""}};
  } catch (const Error& error) {
    return {{"runtime", error.what(),
             "install a driver with Direct3D 12, or under Wine one with Vulkan, such as Mesa's"}};
  }
}

}  // namespace fp
