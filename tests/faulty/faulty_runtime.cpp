// A runtime that fails at any dispatch whose third dimension is 2, as the variable FAULT says:
//   hang     the list stops there, and its queue waits for ever
//   remove   the list stops there, and the device is removed
//   kill     the process dies as that list is submitted
// With FAULT=print it only prints to standard output, as it makes a device.
// No GPU is made to hang. The other files of this folder have more faults.
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <set>
#include <string>

#include "d3d12/api/com.h"
#include "debug_layer.h"
#include "failing_calls.h"
#include "hook.h"
#include "spoiled_draws.h"
#include "stricter_rules.h"
#include "wrong_calls.h"
#include "wrong_samplers.h"

namespace {

using fp::Com;
using List = ID3D12GraphicsCommandList2;

constexpr UINT kFatalDepth = 2;
constexpr D3D12_GPU_VIRTUAL_ADDRESS kFaultingAddress = 0xdead0000;

std::string fault;
std::set<void*> stopped_lists;
std::atomic<bool> removed = false;
bool dred_is_on = false;

template <class Function>
Function system_export(const char* name) {
  std::wstring path(MAX_PATH, 0);
  path.resize(GetSystemDirectoryW(path.data(), MAX_PATH));
  const HMODULE library = LoadLibraryW((path + L"\\d3d12.dll").c_str());
  return reinterpret_cast<Function>(reinterpret_cast<void*>(GetProcAddress(library, name)));
}

template <class Interface>
struct Immortal : Interface {
  HRESULT QueryInterface(REFIID, void**) override { return E_NOINTERFACE; }
  ULONG AddRef() override { return 1; }
  ULONG Release() override { return 1; }
};

struct DredSettings : Immortal<ID3D12DeviceRemovedExtendedDataSettings> {
  void SetAutoBreadcrumbsEnablement(D3D12_DRED_ENABLEMENT) override {}
  void SetWatsonDumpEnablement(D3D12_DRED_ENABLEMENT) override {}
  void SetPageFaultEnablement(D3D12_DRED_ENABLEMENT wanted) override {
    dred_is_on = wanted == D3D12_DRED_ENABLEMENT_FORCED_ON;
  }
} dred_settings;

struct Dred : Immortal<ID3D12DeviceRemovedExtendedData> {
  HRESULT GetAutoBreadcrumbsOutput(D3D12_DRED_AUTO_BREADCRUMBS_OUTPUT* out) override {
    static const UINT32 done = 3;
    static const D3D12_AUTO_BREADCRUMB_NODE list{.BreadcrumbCount = 7,
                                                 .pLastBreadcrumbValue = &done};
    *out = {&list};
    return S_OK;
  }
  HRESULT GetPageFaultAllocationOutput(D3D12_DRED_PAGE_FAULT_OUTPUT* out) override {
    *out = {kFaultingAddress};
    return S_OK;
  }
} dred;

// The method does nothing on a list that has stopped.
template <auto kMethod>
void stop_with_list(List* list) {
  Hook<kMethod>::install(list, [](auto* self, auto... arguments) {
    if (!stopped_lists.contains(self)) Hook<kMethod>::real(self, arguments...);
  });
}

using Dispatch = Hook<&List::Dispatch>;
void dispatch(ID3D12GraphicsCommandList* list, UINT x, UINT y, UINT z) {
  const bool stops = fault == "hang" || fault == "remove" || fault == "kill";
  if (stops && z == kFatalDepth) stopped_lists.insert(list);
  if (!stopped_lists.contains(list)) Dispatch::real(list, x, y, z);
}

using Execute = Hook<&ID3D12CommandQueue::ExecuteCommandLists>;
void execute(ID3D12CommandQueue* queue, UINT count, ID3D12CommandList* const* lists) {
  UINT whole = 0;
  while (whole < count && !stopped_lists.contains(lists[whole])) ++whole;
  if (whole == count) return Execute::real(queue, count, lists);
  if (fault == "kill") TerminateProcess(GetCurrentProcess(), 1);
  Execute::real(queue, whole + 1, lists);

  Com<ID3D12Device> device;
  queue->GetDevice(device.iid(), device.out());
  ID3D12Fence* fence = nullptr;
  device->CreateFence(0, {}, Com<ID3D12Fence>::iid(), reinterpret_cast<void**>(&fence));
  queue->Signal(fence, 1);
  fence->SetEventOnCompletion(1, nullptr);
  if (fault == "hang") queue->Wait(fence, 2);
  removed = fault == "remove";
}

void install_hooks(ID3D12Device* device) {
  const D3D12_COMMAND_QUEUE_DESC desc{};
  Com<ID3D12CommandQueue> queue;
  Com<ID3D12CommandAllocator> allocator;
  Com<List> list;
  Com<ID3D12Fence> fence;
  device->CreateCommandQueue(&desc, queue.iid(), queue.out());
  device->CreateCommandAllocator(desc.Type, allocator.iid(), allocator.out());
  device->CreateCommandList(0, desc.Type, allocator.get(), nullptr, list.iid(), list.out());
  device->CreateFence(0, {}, fence.iid(), fence.out());

  if (fault == "debug-layer") return add_debug_layer(device, queue.get(), list.get());
  if (make_rules_stricter(device, list.get(), fault) || make_calls_wrong(list.get(), fault) ||
      make_samplers_wrong(device, fault) ||
      make_calls_fail({device, queue.get(), list.get(), fence.get()}, fault)) {
    return;
  }
  spoil_draws(list.get(), fault);
  Dispatch::install(list.get(), dispatch);
  stop_with_list<&List::CopyBufferRegion>(list.get());
  stop_with_list<&List::WriteBufferImmediate>(list.get());
  Execute::install(queue.get(), execute);

  using Completed = Hook<&ID3D12Fence::GetCompletedValue>;
  Completed::install(
      fence.get(), [](ID3D12Fence* self) { return removed ? UINT64_MAX : Completed::real(self); });
  Hook<&ID3D12Device::GetDeviceRemovedReason>::install(
      device, [](ID3D12Device*) { return removed ? DXGI_ERROR_DEVICE_HUNG : S_OK; });
  using Query = Hook<static_cast<HRESULT (IUnknown::*)(REFIID, void**)>(&IUnknown::QueryInterface)>;
  Query::install(device, [](IUnknown* self, REFIID iid, void** out) {
    if (!dred_is_on || iid != Com<ID3D12DeviceRemovedExtendedData>::iid()) {
      return Query::real(self, iid, out);
    }
    *out = &dred;
    return S_OK;
  });
}

}  // namespace

extern "C" HRESULT faulty_D3D12CreateDevice(IUnknown* adapter, D3D_FEATURE_LEVEL level, REFIID iid,
                                            void** device) {
  const HRESULT result =
      system_export<PFN_D3D12_CREATE_DEVICE>("D3D12CreateDevice")(adapter, level, iid, device);
  const char* const asked = std::getenv("FAULT");
  if (FAILED(result) || !device || !asked) return result;
  fault = asked;
  if (fault == "print") {
    std::puts("{\nthe runtime says hello");
    std::fflush(stdout);
  }
  install_hooks(fp::query<ID3D12Device>(static_cast<IUnknown*>(*device)).get());
  return result;
}

extern "C" HRESULT faulty_D3D12GetDebugInterface(REFIID iid, void** out) {
  *out = nullptr;
  if (iid == Com<ID3D12DeviceRemovedExtendedDataSettings>::iid()) *out = &dred_settings;
  if (iid == Com<ID3D12Debug>::iid()) *out = debug_interface();
  return *out ? S_OK : E_NOINTERFACE;
}

extern "C" HRESULT faulty_D3D12EnableExperimentalFeatures(UINT count, const IID* features, void*,
                                                          UINT*) {
  constexpr uint32_t kShaderModels = 0x76f5573e;
  if (count != 1 || features->Data1 != kShaderModels) return E_NOINTERFACE;
  allow_experimental_shaders();
  return S_OK;
}

// It counts once this DLL has a device's first method.
extern "C" const UINT faulty_D3D12SDKVersion = 618;

extern "C" HRESULT faulty_D3D12SerializeRootSignature(const D3D12_ROOT_SIGNATURE_DESC* desc,
                                                      D3D_ROOT_SIGNATURE_VERSION version,
                                                      ID3DBlob** blob, ID3DBlob** errors) {
  return system_export<PFN_D3D12_SERIALIZE_ROOT_SIGNATURE>("D3D12SerializeRootSignature")(
      desc, version, blob, errors);
}
