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

// A null view must describe itself in full, and a view of a resource need not. Only the dimension,
// which a shader relies on, and a target's format are kept.
void make_null(Descriptor& view) {
  constexpr DXGI_FORMAT kAnyFormat = DXGI_FORMAT_R32_UINT;
  if (view.kind == DescriptorKind::Srv) {
    auto& srv =
        view.srv = {kAnyFormat, view.srv.ViewDimension, D3D12_DEFAULT_SHADER_4_COMPONENT_MAPPING};
    switch (srv.ViewDimension) {
      case D3D12_SRV_DIMENSION_BUFFER: srv.Buffer.NumElements = 1; break;
      case D3D12_SRV_DIMENSION_TEXTURE1DARRAY: srv.Texture1DArray = {0, 1, 0, 1}; break;
      case D3D12_SRV_DIMENSION_TEXTURE2DARRAY: srv.Texture2DArray = {0, 1, 0, 1}; break;
      case D3D12_SRV_DIMENSION_TEXTURE2DMSARRAY: srv.Texture2DMSArray = {0, 1}; break;
      case D3D12_SRV_DIMENSION_TEXTURECUBEARRAY: srv.TextureCubeArray = {0, 1, 0, 1}; break;
      default: srv.Texture2D = {0, 1};  // The others start as this one does.
    }
  } else if (view.kind == DescriptorKind::Uav) {
    auto& uav = view.uav = {kAnyFormat, view.uav.ViewDimension};
    switch (uav.ViewDimension) {
      case D3D12_UAV_DIMENSION_BUFFER: uav.Buffer.NumElements = 1; break;
      case D3D12_UAV_DIMENSION_TEXTURE2DMSARRAY: uav.Texture2DMSArray = {0, 1}; break;
      case D3D12_UAV_DIMENSION_TEXTURE1DARRAY:
      case D3D12_UAV_DIMENSION_TEXTURE2DARRAY:
      case D3D12_UAV_DIMENSION_TEXTURE3D: uav.Texture2DArray = {0, 0, 1}; break;
      default: break;
    }
  } else if (view.kind == DescriptorKind::Rtv) {
    const DXGI_FORMAT format = view.rtv.Format;
    view.rtv = {format == DXGI_FORMAT_UNKNOWN ? kAnyFormat : format, D3D12_RTV_DIMENSION_TEXTURE2D};
  }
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
  if (!resource && view.resource != ObjectId::None) make_null(view);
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
    case DescriptorKind::Uav: {
      ID3D12Resource* const counter = resource ? real(view.second) : nullptr;
      if (has_counter(view) && !counter) view.uav.Buffer.CounterOffsetInBytes = 0;
      device->CreateUnorderedAccessView(resource, counter, desc(view.uav), slot);
      return true;
    }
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
