#include "passes/scene_pass.h"

#include "shaders/scene.h"
#include "shaders/screen.h"

namespace particles {
namespace {

constexpr Size kShadowMapSize{1024, 1024};

// The buffer decays to COMMON after this submission, and is promoted wherever it is read.
Resource filled_buffer(Device& device, const std::string& name, std::span<const std::byte> bytes) {
  Resource buffer = device.make_buffer(name, bytes.size(), D3D12_HEAP_TYPE_DEFAULT);
  const Upload upload = device.upload(bytes, 4);
  device.list().CopyBufferRegion(buffer.Get(), 0, upload.buffer, upload.offset, bytes.size());
  return buffer;
}

PipelineRecipe surface(const std::string& name, const Shader& pixel_shader) {
  return {.name = name,
          .vs = PARTICLES_SHADER(scene, vs),
          .ps = pixel_shader,
          .colour_format = kHdrFormat,
          .reads_vertices = true,
          .uses_depth = true};
}

void clear_depth(CommandList& list, const Texture& depth) {
  list.ClearDepthStencilView(depth.target_view, D3D12_CLEAR_FLAG_DEPTH, 1, 0, 0, nullptr);
}

}  // namespace

ScenePass::Model::Model(Device& device, const std::string& name, const Mesh& mesh)
    : vertices(filled_buffer(device, name + " vertices", std::as_bytes(std::span(mesh.vertices)))),
      indices(filled_buffer(device, name + " indices", std::as_bytes(std::span(mesh.indices)))),
      vertex_view{vertices->GetGPUVirtualAddress(),
                  static_cast<UINT>(std::span(mesh.vertices).size_bytes()), sizeof(Vertex)},
      index_view{indices->GetGPUVirtualAddress(),
                 static_cast<UINT>(std::span(mesh.indices).size_bytes()), DXGI_FORMAT_R16_UINT} {}

void ScenePass::Model::draw(CommandList& list, const Pipeline& pipeline) const {
  list.SetPipelineState(pipeline.state.Get());
  list.IASetPrimitiveTopology(D3D_PRIMITIVE_TOPOLOGY_TRIANGLELIST);
  list.IASetVertexBuffers(0, 1, &vertex_view);
  list.IASetIndexBuffer(&index_view);
  list.DrawIndexedInstanced(index_view.SizeInBytes / sizeof(uint16_t), 1, 0, 0, 0);
}

ScenePass::ScenePass(Device& device, TextureMaker& textures, Pipelines& pipelines)
    : stones_(device, "Stone", stones_mesh()),
      ground_(device, "Ground", ground_mesh()),
      shadow_map_(textures.depth_target("Shadow map", kShadowMapSize)),
      shadow_pipeline_(pipelines.add({.name = "Shadow",
                                      .vs = PARTICLES_SHADER(scene, shadow_vs),
                                      .reads_vertices = true,
                                      .uses_depth = true})),
      stone_pipeline_(pipelines.add(surface("Stone", PARTICLES_SHADER(scene, stone_ps)))),
      ground_pipeline_(pipelines.add(surface("Ground", PARTICLES_SHADER(scene, ground_ps)))),
      sky_pipeline_(pipelines.add({.name = "Sky",
                                   .vs = PARTICLES_SHADER(screen, vs),
                                   .ps = PARTICLES_SHADER(scene, sky_ps),
                                   .colour_format = kHdrFormat,
                                   .uses_depth = true})) {}

void ScenePass::draw_shadows(CommandList& list) const {
  const Marker marker(list, "Shadows");
  const DrawingTo targets(list, nullptr, &shadow_map_);
  clear_depth(list, shadow_map_);
  stones_.draw(list, shadow_pipeline_);
}

void ScenePass::draw(CommandList& list, const Texture& colour, const Texture& depth) const {
  const Marker marker(list, "Scene");
  const DrawingTo targets(list, &colour, &depth);
  // The colour needs no clear: the sky fills whatever is left.
  clear_depth(list, depth);
  list.SetGraphicsRootDescriptorTable(DrawRoot::kTextureT0, shadow_map_.shader_view);
  {
    const Marker part(list, "Stones");
    stones_.draw(list, stone_pipeline_);
  }
  {
    const Marker part(list, "Ground");
    ground_.draw(list, ground_pipeline_);
  }
  const Marker part(list, "Sky");
  list.SetPipelineState(sky_pipeline_.state.Get());
  list.DrawInstanced(3, 1, 0, 0);
}

}  // namespace particles
