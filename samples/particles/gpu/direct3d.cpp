#include "gpu/direct3d.h"

#include <array>
#include <cstdio>
#include <stdexcept>

namespace particles {

void check(HRESULT result, const std::string& action) {
  if (SUCCEEDED(result)) return;
  std::array<char, 16> code{};
  std::snprintf(code.data(), code.size(), "0x%08lx", result);
  throw std::runtime_error("cannot " + action + ": Direct3D returned " + code.data());
}

void set_name(ID3D12Object* object, const std::string& ascii_name) {
  object->SetName(std::wstring(ascii_name.begin(), ascii_name.end()).c_str());
}

void transition(CommandList& list, const Resource& resource, D3D12_RESOURCE_STATES before,
                D3D12_RESOURCE_STATES after) {
  const auto barrier = CD3DX12_RESOURCE_BARRIER::Transition(resource.Get(), before, after);
  list.ResourceBarrier(1, &barrier);
}

Marker::Marker(CommandList& list, const std::string& text) : list_(list) {
  constexpr UINT kPixEventAnsiVersion = 1;
  list.BeginEvent(kPixEventAnsiVersion, text.c_str(), static_cast<UINT>(text.size() + 1));
}

}  // namespace particles
