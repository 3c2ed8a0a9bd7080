// The runtime that a replay runs on.
#pragma once

#include <functional>
#include <map>

#include "format/packing.h"
#include "format/setting_values.h"

namespace fp {

struct Adapter {
  std::string name;
  std::string driver;  // Empty if the runtime does not tell.
  uint32_t vendor_id = 0;
  uint32_t device_id = 0;
  bool software = false;

  FP_FIELDS(name, driver, vendor_id, device_id, software)
};

// By its number in the list, or by a part of its name that no other has, in any case.
size_t pick_adapter(const std::vector<Adapter>& adapters, const std::string& wanted);

// What a frame ran on. A part that is not known is empty.
struct RanOn {
  std::string runtime;
  std::string adapter;
  std::string driver;
  std::string sdk;  // The version of the API that the runtime says it implements.

  FP_FIELDS(runtime, adapter, driver, sdk)
};

// Our own executor, which needs no driver.
constexpr std::string_view kCpuRuntime = "cpu";
inline bool is_cpu(std::string_view runtime) { return lower_case(runtime) == kCpuRuntime; }

struct RuntimeRequest {
  std::string runtime;  // As it was typed. Empty for the system's.
  std::string adapter;  // Its number, or a part of its name. Empty for the runtime's own choice.
  uint32_t watchdog = 120;  // Seconds.
  bool breadcrumbs = false;

  FP_FIELDS(runtime, adapter, watchdog, breadcrumbs)
};

// What a process needs in order to load a runtime.
struct RuntimeHost {
  bool is_windows = true;
  std::map<std::string, std::string> environment;
};

// Is told what is going on, how much of it is done, and how much there is.
using Progress = std::function<void(std::string_view what, uint64_t done, uint64_t total)>;

}  // namespace fp
