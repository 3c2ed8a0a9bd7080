#include "renderer.h"

#include "passes/frame_constants.h"

namespace particles {

Renderer::Renderer(Device& device, ShaderFolder shaders, Faults faults)
    : device_(device),
      textures_(device),
      pipelines_(device, std::move(shaders)),
      hdr_(textures_.hdr_target("HDR colour", device.size())),
      depth_(textures_.depth_target("Scene depth", device.size())),
      pools_(device, pipelines_, faults),
      scene_(device, textures_, pipelines_),
      billboards_(textures_, pipelines_),
      post_(device.size(), textures_, pipelines_) {
  for (UINT index = 0; index < back_buffers_.size(); ++index)
    back_buffers_[index] = textures_.back_buffer(index);
}

void Renderer::record(const Show& show, const Camera& camera, const DrawList& visible) {
  pipelines_.reload_changed();
  CommandList& list = device_.list();
  ID3D12DescriptorHeap* const heap = textures_.shader_heap();
  list.SetDescriptorHeaps(1, &heap);
  pipelines_.bind_root_signatures(list);
  list.SetGraphicsRootConstantBufferView(DrawRoot::kFrameB0,
                                         device_.upload_constants(frame_constants(show, camera)));

  pools_.simulate(show);
  scene_.draw_shadows(list);
  scene_.draw(list, hdr_, depth_);
  billboards_.draw(list, visible, pools_, hdr_, depth_);
  post_.draw(list, hdr_, back_buffers_[device_.back_buffer_index()]);
}

}  // namespace particles
