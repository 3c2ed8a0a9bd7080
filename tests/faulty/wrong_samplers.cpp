#include "wrong_samplers.h"

#include "hook.h"

bool make_samplers_wrong(ID3D12Device* device, const std::string& fault) {
  static std::string chosen;
  chosen = fault;
  if (!fault.starts_with("sampler:")) return false;
  using Create = Hook<&ID3D12Device::CreateSampler>;
  Create::install(device, [](ID3D12Device* self, const D3D12_SAMPLER_DESC* given,
                             D3D12_CPU_DESCRIPTOR_HANDLE slot) {
    D3D12_SAMPLER_DESC desc = *given;
    if (chosen == "sampler:mip") desc.MipLODBias += 1;
    if (chosen == "sampler:nearest")
      desc.Filter = static_cast<D3D12_FILTER>(desc.Filter & ~D3D12_FILTER_ANISOTROPIC);
    // The eight functions lie in pairs of opposites, from both ends inward.
    if (chosen == "sampler:compare" && desc.ComparisonFunc != 0)
      desc.ComparisonFunc = static_cast<D3D12_COMPARISON_FUNC>(9 - desc.ComparisonFunc);
    Create::real(self, &desc, slot);
  });
  return true;
}
