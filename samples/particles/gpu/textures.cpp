#include "gpu/textures.h"

#include <stdexcept>

namespace particles {
namespace {

constexpr UINT kDescriptorsPerHeap = 16;

D3D12_RESOURCE_DESC flat_texture(DXGI_FORMAT format, Size size, D3D12_RESOURCE_FLAGS flags) {
  return CD3DX12_RESOURCE_DESC::Tex2D(format, size.width, size.height, 1, 1, 1, 0, flags);
}

}  // namespace

DescriptorHeap::DescriptorHeap(const Device& device, const std::string& name,
                               D3D12_DESCRIPTOR_HEAP_TYPE type)
    : stride_(device->GetDescriptorHandleIncrementSize(type)) {
  D3D12_DESCRIPTOR_HEAP_DESC desc{.Type = type, .NumDescriptors = kDescriptorsPerHeap};
  if (type == D3D12_DESCRIPTOR_HEAP_TYPE_CBV_SRV_UAV)
    desc.Flags = D3D12_DESCRIPTOR_HEAP_FLAG_SHADER_VISIBLE;
  check(device->CreateDescriptorHeap(&desc, IID_PPV_ARGS(&heap_)), "create '" + name + "'");
  set_name(heap_.Get(), name);
  heap_->GetCPUDescriptorHandleForHeapStart(&cpu_start_);
  if (type == D3D12_DESCRIPTOR_HEAP_TYPE_CBV_SRV_UAV)
    heap_->GetGPUDescriptorHandleForHeapStart(&gpu_start_);
}

D3D12_CPU_DESCRIPTOR_HANDLE DescriptorHeap::take() {
  if (taken_ == kDescriptorsPerHeap)
    throw std::logic_error("a descriptor heap is full; raise kDescriptorsPerHeap");
  return {cpu_start_.ptr + stride_ * taken_++};
}

D3D12_GPU_DESCRIPTOR_HANDLE DescriptorHeap::on_gpu(D3D12_CPU_DESCRIPTOR_HANDLE handle) const {
  const size_t offset = handle.ptr - cpu_start_.ptr;
  return {gpu_start_.ptr + offset};
}

TextureMaker::TextureMaker(Device& device)
    : device_(device),
      shader_views_(device, "Shader views", D3D12_DESCRIPTOR_HEAP_TYPE_CBV_SRV_UAV),
      colour_views_(device, "Colour views", D3D12_DESCRIPTOR_HEAP_TYPE_RTV),
      depth_views_(device, "Depth views", D3D12_DESCRIPTOR_HEAP_TYPE_DSV) {}

Texture TextureMaker::readable(Resource resource, Size size, DXGI_FORMAT format) {
  const D3D12_SHADER_RESOURCE_VIEW_DESC view{
      .Format = format,
      .ViewDimension = D3D12_SRV_DIMENSION_TEXTURE2D,
      .Shader4ComponentMapping = D3D12_DEFAULT_SHADER_4_COMPONENT_MAPPING,
      .Texture2D = {.MipLevels = 1}};
  const D3D12_CPU_DESCRIPTOR_HANDLE handle = shader_views_.take();
  device_->CreateShaderResourceView(resource.Get(), &view, handle);
  return {
      .resource = std::move(resource), .size = size, .shader_view = shader_views_.on_gpu(handle)};
}

Texture TextureMaker::hdr_target(const std::string& name, Size size) {
  const auto desc = flat_texture(kHdrFormat, size, D3D12_RESOURCE_FLAG_ALLOW_RENDER_TARGET);
  Texture texture = readable(device_.make_resource(name, desc, D3D12_HEAP_TYPE_DEFAULT,
                                                   D3D12_RESOURCE_STATE_PIXEL_SHADER_RESOURCE),
                             size, kHdrFormat);
  texture.target_view = colour_views_.take();
  device_->CreateRenderTargetView(texture.resource.Get(), nullptr, texture.target_view);
  return texture;
}

Texture TextureMaker::depth_target(const std::string& name, Size size) {
  const auto desc =
      flat_texture(DXGI_FORMAT_R32_TYPELESS, size, D3D12_RESOURCE_FLAG_ALLOW_DEPTH_STENCIL);
  const CD3DX12_CLEAR_VALUE farthest(kDepthFormat, 1, 0);
  Texture texture =
      readable(device_.make_resource(name, desc, D3D12_HEAP_TYPE_DEFAULT,
                                     D3D12_RESOURCE_STATE_PIXEL_SHADER_RESOURCE, &farthest),
               size, DXGI_FORMAT_R32_FLOAT);
  const D3D12_DEPTH_STENCIL_VIEW_DESC view{.Format = kDepthFormat,
                                           .ViewDimension = D3D12_DSV_DIMENSION_TEXTURE2D};
  texture.target_view = depth_views_.take();
  device_->CreateDepthStencilView(texture.resource.Get(), &view, texture.target_view);
  return texture;
}

Texture TextureMaker::back_buffer(UINT index) {
  Texture texture{.resource = device_.back_buffer(index),
                  .size = device_.size(),
                  .resting_state = D3D12_RESOURCE_STATE_PRESENT,
                  .target_view = colour_views_.take()};
  set_name(texture.resource.Get(), "Back buffer " + std::to_string(index));
  device_->CreateRenderTargetView(texture.resource.Get(), nullptr, texture.target_view);
  return texture;
}

Texture TextureMaker::image(const std::string& name, Size size, std::span<const std::byte> texels) {
  const auto desc = flat_texture(DXGI_FORMAT_R8G8B8A8_UNORM, size, D3D12_RESOURCE_FLAG_NONE);
  Resource resource =
      device_.make_resource(name, desc, D3D12_HEAP_TYPE_DEFAULT, D3D12_RESOURCE_STATE_COPY_DEST);
  const Upload upload = device_.upload(texels, D3D12_TEXTURE_DATA_PLACEMENT_ALIGNMENT);
  const D3D12_PLACED_SUBRESOURCE_FOOTPRINT layout{
      upload.offset, {desc.Format, size.width, size.height, 1, size.width * 4}};
  const CD3DX12_TEXTURE_COPY_LOCATION from(upload.buffer, layout), to(resource.Get(), 0);
  device_.list().CopyTextureRegion(&to, 0, 0, 0, &from, nullptr);
  transition(device_.list(), resource, D3D12_RESOURCE_STATE_COPY_DEST,
             D3D12_RESOURCE_STATE_PIXEL_SHADER_RESOURCE);
  return readable(std::move(resource), size, desc.Format);
}

DrawingTo::DrawingTo(CommandList& list, const Texture* colour, const Texture* depth)
    : list_(list), colour_(colour), depth_(depth) {
  if (colour)
    transition(list, colour->resource, colour->resting_state, D3D12_RESOURCE_STATE_RENDER_TARGET);
  if (depth)
    transition(list, depth->resource, depth->resting_state, D3D12_RESOURCE_STATE_DEPTH_WRITE);
  list.OMSetRenderTargets(colour ? 1 : 0, colour ? &colour->target_view : nullptr, FALSE,
                          depth ? &depth->target_view : nullptr);
  const auto [width, height] = (colour ? colour : depth)->size;
  const CD3DX12_VIEWPORT viewport(0.f, 0.f, static_cast<float>(width), static_cast<float>(height));
  const CD3DX12_RECT scissor(0, 0, static_cast<LONG>(width), static_cast<LONG>(height));
  list.RSSetViewports(1, &viewport);
  list.RSSetScissorRects(1, &scissor);
}

DrawingTo::~DrawingTo() {
  if (colour_)
    transition(list_, colour_->resource, D3D12_RESOURCE_STATE_RENDER_TARGET,
               colour_->resting_state);
  if (depth_)
    transition(list_, depth_->resource, D3D12_RESOURCE_STATE_DEPTH_WRITE, depth_->resting_state);
}

}  // namespace particles
