// Loads a Direct3D 12 runtime into this process.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "d3d12/api/com.h"
#include "d3d12/shader/library.h"
#include "model/runtime.h"

namespace fp {

struct RuntimePlace {
  enum class Kind : uint8_t {
    System,
    Warp,     // The system's, on its software adapter.
    Dlls,     // A d3d12.dll, with whatever lies beside it.
    Core,     // A d3d12core.dll alone: the Agility SDK's, or vkd3d-proton's.
    Library,  // For Linux.
  };

  Kind kind = Kind::System;
  std::filesystem::path file;
};

struct OpenRuntime {
  Com<ID3D12Device> device;  // A proxy: see runtime_proxy.h.
  Adapter adapter;
  std::string sdk;
};

// What must be switched on before a device is made.
struct DeviceOptions {
  bool dred = false;
  bool experimental_shaders = false;
};

std::vector<Adapter> list_adapters(const RuntimePlace& place);

// `adapter` is as pick_adapter takes it, or empty for the runtime's own choice.
OpenRuntime open_runtime(const RuntimePlace& place, const std::string& adapter,
                         DeviceOptions options);

// Asks the core of vkd3d-proton for a device, as its front library would. E_NOINTERFACE from any
// other library.
HRESULT create_in_proton_core(PFN_D3D12_GET_INTERFACE get_interface, IUnknown* adapter,
                              void** device);

}  // namespace fp
