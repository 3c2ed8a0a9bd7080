// The whole of the stand-in dxgi.dll. It asks the stand-in d3d12.dll beside it for each function,
// so that a program has one copy of the recorder.
#include "d3d12/intercept/windows/own_module.h"

namespace fp::standin {
namespace {

// By its full path, because the name alone may find the system's.
HMODULE load_sibling() {
  const auto path = static_cast<wchar_t*>(HeapAlloc(GetProcessHeap(), 0, 2 * (kLongestPath + 16)));
  if (!path) return nullptr;
  DWORD length = GetModuleFileNameW(pinned_own_module(), path, kLongestPath);
  while (length > 0 && path[length - 1] != L'\\') --length;
  lstrcpyW(path + length, L"d3d12.dll");
  const HMODULE sibling = LoadLibraryW(path);
  HeapFree(GetProcessHeap(), 0, path);
  return sibling;
}

AnyFunction find(const char* name) {
  using Find = AnyFunction (*)(const char*);
  const FARPROC found = GetProcAddress(load_sibling(), "FrameproofFindDxgiExport");
  return found ? reinterpret_cast<Find>(reinterpret_cast<void*>(found))(name) : nullptr;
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
FRAMEPROOF_FORWARD(SetAppCompatStringPointer, find, 0)
FRAMEPROOF_FORWARD(UpdateHMDEmulationStatus, find, E_NOTIMPL)

}  // namespace fp::standin
