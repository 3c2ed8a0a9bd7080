// Direct3D 12 and DXGI, and how their failures become exceptions.
#pragma once

// clang-format off
#include <windows.h>
#include <unknwn.h>
#include <directx/d3d12.h>
#include <dxguids/dxguids.h>
#include <directx/d3dx12_barriers.h>
#include <directx/d3dx12_core.h>
#include <dxgi1_4.h>
#include <wrl/client.h>
// clang-format on

#include <string>

namespace particles {

using Microsoft::WRL::ComPtr;
using Resource = ComPtr<ID3D12Resource>;
using CommandList = ID3D12GraphicsCommandList;

// `action` completes "cannot ...".
void check(HRESULT result, const std::string& action);

void set_name(ID3D12Object* object, const std::string& ascii_name);

inline D3D12_RESOURCE_DESC description(const Resource& resource) {
  D3D12_RESOURCE_DESC desc;
  return *resource->GetDesc(&desc);
}

void transition(CommandList& list, const Resource& resource, D3D12_RESOURCE_STATES before,
                D3D12_RESOURCE_STATES after);

// Labels the commands that are recorded while it lives, for debuggers.
class Marker {
 public:
  Marker(CommandList& list, const std::string& text);
  ~Marker() { list_.EndEvent(); }
  Marker(const Marker&) = delete;
  Marker& operator=(const Marker&) = delete;

 private:
  CommandList& list_;
};

}  // namespace particles
