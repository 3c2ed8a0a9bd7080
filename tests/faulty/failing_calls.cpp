#include "failing_calls.h"

#include <array>
#include <cstdlib>
#include <mutex>

#include "d3d12/api/com.h"
#include "hook.h"

namespace {

bool exhausts = false;

bool fails_now(bool makes_object) {
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  std::array<char, 16> digits{};
  if (!GetEnvironmentVariableA("FAULT_COUNTDOWN", digits.data(), digits.size())) return false;
  const int left = std::atoi(digits.data()) - 1;
  SetEnvironmentVariableA("FAULT_COUNTDOWN", std::to_string(left).c_str());
  return left == 0 || (left < 0 && exhausts && makes_object);
}

template <auto... kMethods, class Class>
void let_fail(Class* object) {
  (Hook<kMethods>::install(object,
                           [](auto* self, auto... arguments) -> HRESULT {
                             return fails_now(std::is_same_v<Class, ID3D12Device>)
                                        ? E_OUTOFMEMORY
                                        : Hook<kMethods>::real(self, arguments...);
                           }),
   ...);
}

}  // namespace

bool make_calls_fail(const SampleObjects& objects, const std::string& fault) {
  exhausts = fault == "exhaust";
  if (!exhausts && fault != "fail") return false;
  const D3D12_HEAP_PROPERTIES memory{D3D12_HEAP_TYPE_UPLOAD};
  const D3D12_RESOURCE_DESC desc{.Dimension = D3D12_RESOURCE_DIMENSION_BUFFER,
                                 .Width = 4,
                                 .Height = 1,
                                 .DepthOrArraySize = 1,
                                 .MipLevels = 1,
                                 .SampleDesc = {.Count = 1},
                                 .Layout = D3D12_TEXTURE_LAYOUT_ROW_MAJOR};
  fp::Com<ID3D12Resource> buffer;
  objects.device->CreateCommittedResource(&memory, {}, &desc, D3D12_RESOURCE_STATE_GENERIC_READ,
                                          nullptr, buffer.iid(), buffer.out());
  using Device = ID3D12Device;
  let_fail<&Device::CreateCommandQueue, &Device::CreateCommandAllocator, &Device::CreateCommandList,
           &Device::CreateCommittedResource, &Device::CreateDescriptorHeap, &Device::CreateFence,
           &Device::CreateRootSignature, &Device::CreateGraphicsPipelineState,
           &Device::CreateComputePipelineState>(objects.device);
  let_fail<&ID3D12CommandQueue::Signal>(objects.queue);
  let_fail<&ID3D12GraphicsCommandList::Close>(objects.list);
  let_fail<&ID3D12Fence::SetEventOnCompletion>(objects.fence);
  let_fail<&ID3D12Resource::Map>(buffer.get());
  return true;
}
