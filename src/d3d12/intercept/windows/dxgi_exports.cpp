// The whole of the stand-in dxgi.dll. It asks the stand-in d3d12.dll beside it for each function,
// so that a program has one copy of the recorder.
#include "d3d12/intercept/windows/own_module.h"

namespace fp::standin {
namespace {

CompatString compat_string;

// By its full path, because the name alone may find the system's.
AnyFunction ask_sibling(const char* name) {
  const HMODULE sibling = LoadLibraryW(path_beside(pinned_own_module(), L"d3d12.dll").c_str());
  const auto find = as_function<AnyFunction (*)(const char*)>(
      GetProcAddress(sibling, "FrameproofFindDxgiExport"));
  return find ? find(name) : nullptr;
}

AnyFunction find(const char* name) {
  compat_string.pass_on(ask_sibling);
  return ask_sibling(name);
}

}  // namespace

FRAMEPROOF_FORWARD(ApplyCompatResolutionQuirking, find, 0)
FRAMEPROOF_FORWARD(CompatString, find, 0)
FRAMEPROOF_FORWARD(CompatValue, find, 0)
FRAMEPROOF_FORWARD(CreateDXGIFactory, find, E_NOTIMPL)
FRAMEPROOF_FORWARD(CreateDXGIFactory1, find, E_NOTIMPL)
FRAMEPROOF_FORWARD(CreateDXGIFactory2, find, E_NOTIMPL)
FRAMEPROOF_FORWARD(DXGID3D10CreateDevice, find, E_NOTIMPL)
FRAMEPROOF_FORWARD(DXGID3D10CreateLayeredDevice, find, E_NOTIMPL)
FRAMEPROOF_FORWARD(DXGID3D10ETWRundown, find, E_NOTIMPL)
FRAMEPROOF_FORWARD(DXGID3D10GetLayeredDeviceSize, find, 0)
FRAMEPROOF_FORWARD(DXGID3D10RegisterLayers, find, E_NOTIMPL)
FRAMEPROOF_FORWARD(DXGIDeclareAdapterRemovalSupport, find, E_NOTIMPL)
FRAMEPROOF_FORWARD(DXGIDisableVBlankVirtualization, find, E_NOTIMPL)
FRAMEPROOF_FORWARD(DXGIDumpJournal, find, E_NOTIMPL)
FRAMEPROOF_FORWARD(DXGIGetDebugInterface1, find, E_NOTIMPL)
FRAMEPROOF_FORWARD(DXGIReportAdapterConfiguration, find, E_NOTIMPL)
FRAMEPROOF_FORWARD(DXGIRevertToSxS, find, E_NOTIMPL)
FRAMEPROOF_FORWARD(PIXBeginCapture, find, E_NOTIMPL)
FRAMEPROOF_FORWARD(PIXEndCapture, find, E_NOTIMPL)
FRAMEPROOF_FORWARD(PIXGetCaptureState, find, 0)
FRAMEPROOF_FORWARD(UpdateHMDEmulationStatus, find, E_NOTIMPL)

extern "C" void standin_SetAppCompatStringPointer(Word size, Word text) {
  compat_string.keep(size, text);
}

// By this the hook knows a stand-in.
extern "C" void FrameproofStandin() {}

}  // namespace fp::standin
