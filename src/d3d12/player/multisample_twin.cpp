#include "d3d12/player/multisample_twin.h"

#include <utility>

#include "base/error.h"
#include "format/texel_format.h"

namespace fp {
namespace {

// Not every runtime refuses a texture that its driver cannot make.
void check_samples(ID3D12Device* device, DXGI_FORMAT format, uint32_t samples) {
  D3D12_FEATURE_DATA_MULTISAMPLE_QUALITY_LEVELS levels{.Format = format, .SampleCount = samples};
  const HRESULT result =
      device->CheckFeatureSupport(D3D12_FEATURE_MULTISAMPLE_QUALITY_LEVELS, &levels, sizeof levels);
  if (SUCCEEDED(result) && levels.NumQualityLevels > 0) return;
  runtime_failed("copying the samples needs a {} texture with {} of them, which the device lacks",
                 format_name(format), samples);
}

}  // namespace

void transition(ID3D12GraphicsCommandList* list, ID3D12Resource* resource,
                D3D12_RESOURCE_STATES before, D3D12_RESOURCE_STATES after) {
  const D3D12_RESOURCE_BARRIER barrier{
      .Type = D3D12_RESOURCE_BARRIER_TYPE_TRANSITION,
      .Transition = {resource, D3D12_RESOURCE_BARRIER_ALL_SUBRESOURCES, before, after}};
  list->ResourceBarrier(1, &barrier);
}

Twin::Twin(const Gpu& gpu, const D3D12_RESOURCE_DESC& original, const TwinFormat& format) {
  check_samples(gpu.device(), format.target_view, original.SampleDesc.Count);
  const D3D12_RESOURCE_DESC desc{.Dimension = D3D12_RESOURCE_DIMENSION_TEXTURE2D,
                                 .Width = original.Width,
                                 .Height = original.Height,
                                 .DepthOrArraySize = 1,
                                 .MipLevels = 1,
                                 .Format = format.resource,
                                 .SampleDesc = original.SampleDesc,
                                 .Flags = format.aspect == SampleAspect::Colour
                                              ? D3D12_RESOURCE_FLAG_ALLOW_RENDER_TARGET
                                              : D3D12_RESOURCE_FLAG_ALLOW_DEPTH_STENCIL};
  texture_ = gpu.make_resource("making the twin of a multisampled texture", D3D12_HEAP_TYPE_DEFAULT,
                               desc, state_);
}

void Twin::make_shader_view(const Gpu& gpu, const TwinFormat& format, ShaderViewPool& pool) {
  shader_view_ = pool.take();
  const D3D12_SHADER_RESOURCE_VIEW_DESC desc{
      .Format = format.shader_view,
      .ViewDimension = D3D12_SRV_DIMENSION_TEXTURE2DMS,
      .Shader4ComponentMapping = D3D12_DEFAULT_SHADER_4_COMPONENT_MAPPING};
  gpu.device()->CreateShaderResourceView(texture(), &desc, shader_view_->cpu);
}

void Twin::make_target_view(const Gpu& gpu, const TwinFormat& format, D3D12_DSV_FLAGS flags) {
  if (format.aspect == SampleAspect::Colour) {
    target_heap_ = gpu.make_descriptor_heap({D3D12_DESCRIPTOR_HEAP_TYPE_RTV, 1});
    gpu.device()->CreateRenderTargetView(texture(), nullptr, target_view());
    return;
  }
  target_heap_ = gpu.make_descriptor_heap({D3D12_DESCRIPTOR_HEAP_TYPE_DSV, 1});
  const D3D12_DEPTH_STENCIL_VIEW_DESC desc{format.target_view, D3D12_DSV_DIMENSION_TEXTURE2DMS,
                                           flags};
  gpu.device()->CreateDepthStencilView(texture(), &desc, target_view());
}

D3D12_CPU_DESCRIPTOR_HANDLE Twin::target_view() const {
  D3D12_CPU_DESCRIPTOR_HANDLE start{};
  target_heap_->GetCPUDescriptorHandleForHeapStart(&start);
  return start;
}

void Twin::move_to(ID3D12GraphicsCommandList* list, D3D12_RESOURCE_STATES state) {
  if (state != state_) transition(list, texture(), std::exchange(state_, state), state);
}

}  // namespace fp
