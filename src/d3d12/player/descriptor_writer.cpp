#include "d3d12/player/descriptor_writer.h"

#include <cstring>

#include "d3d12/api/com.h"
#include "d3d12/interpret/views.h"

namespace fp {
namespace {

void write_sampler(ID3D12Device* device, const D3D12_SAMPLER_DESC2& desc,
                   D3D12_CPU_DESCRIPTOR_HANDLE slot) {
  if (desc.Flags != D3D12_SAMPLER_FLAG_NONE) {
    if (const auto newer = query<ID3D12Device11>(device)) return newer->CreateSampler2(&desc, slot);
  }
  D3D12_SAMPLER_DESC older;  // The newer description only adds the flags.
  std::memcpy(&older, &desc, sizeof older);
  device->CreateSampler(&older, slot);
}

}  // namespace

bool write_view(ID3D12Device* device, Descriptor view, api::Translator& translator,
                D3D12_CPU_DESCRIPTOR_HANDLE slot) {
  const auto real = [&](ObjectId id) {
    return id == ObjectId::None ? nullptr : static_cast<ID3D12Resource*>(translator.object(id));
  };
  ID3D12Resource* resource = real(view.resource);
  const auto desc = [&](auto& member) { return view.has_desc ? &member : nullptr; };
  if (!resource && !view.has_desc && view.kind != DescriptorKind::Cbv) return false;
  switch (view.kind) {
    case DescriptorKind::Cbv:
      if (view.cbv.BufferLocation)
        view.cbv.BufferLocation = translator.address(view.cbv.BufferLocation);
      if (!view.cbv.BufferLocation) view.cbv.SizeInBytes = 0;
      device->CreateConstantBufferView(&view.cbv, slot);
      return true;
    case DescriptorKind::Srv:
      if (const uint64_t structure = structure_in(view))
        view.srv.RaytracingAccelerationStructure.Location = translator.address(structure);
      device->CreateShaderResourceView(resource, desc(view.srv), slot);
      return true;
    case DescriptorKind::Uav:
      device->CreateUnorderedAccessView(resource, resource ? real(view.second) : nullptr,
                                        desc(view.uav), slot);
      return true;
    case DescriptorKind::Rtv:
      device->CreateRenderTargetView(resource, desc(view.rtv), slot);
      return true;
    case DescriptorKind::Dsv:
      device->CreateDepthStencilView(resource, desc(view.dsv), slot);
      return true;
    case DescriptorKind::Sampler: write_sampler(device, view.sampler, slot); return true;
    case DescriptorKind::Feedback:
      if (const auto newer = query<ID3D12Device8>(device)) {
        newer->CreateSamplerFeedbackUnorderedAccessView(real(view.second), resource, slot);
        return true;
      }
      return false;
    case DescriptorKind::Unwritten: return false;
  }
  return false;
}

}  // namespace fp
