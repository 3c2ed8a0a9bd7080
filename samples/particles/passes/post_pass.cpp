#include "passes/post_pass.h"

#include "shaders/screen.h"

namespace particles {
namespace {

PipelineRecipe whole_target(const std::string& name, const Shader& pixel_shader, DXGI_FORMAT format,
                            bool blends = false) {
  return {.name = name,
          .vs = PARTICLES_SHADER(screen, vs),
          .ps = pixel_shader,
          .colour_format = format,
          .blends = blends};
}

void filter(CommandList& list, const Pipeline& pipeline, const Texture& from, const Texture& to) {
  const Marker marker(list, pipeline.recipe.name);
  const DrawingTo target(list, &to);
  list.SetPipelineState(pipeline.state.Get());
  list.SetGraphicsRootDescriptorTable(DrawRoot::kTextureT0, from.shader_view);
  list.DrawInstanced(3, 1, 0, 0);
}

}  // namespace

PostPass::PostPass(Size size, TextureMaker& textures, Pipelines& pipelines)
    : shrink_pipeline_(
          pipelines.add(whole_target("Shrink", PARTICLES_SHADER(screen, shrink_ps), kHdrFormat))),
      grow_pipeline_(pipelines.add(
          whole_target("Grow", PARTICLES_SHADER(screen, grow_ps), kHdrFormat, /*blends=*/true))),
      tone_map_pipeline_(pipelines.add(
          whole_target("Tone map", PARTICLES_SHADER(screen, tone_map_ps), kBackBufferFormat))) {
  for (size_t level = 0; level < bloom_.size(); ++level) {
    size = {(size.width + 1) / 2, (size.height + 1) / 2};
    bloom_[level] = textures.hdr_target("Bloom " + std::to_string(level), size);
  }
}

void PostPass::draw_bloom(CommandList& list, const Texture& hdr) const {
  const Marker marker(list, "Bloom");
  for (size_t level = 0; level < bloom_.size(); ++level) {
    filter(list, shrink_pipeline_, level == 0 ? hdr : bloom_[level - 1], bloom_[level]);
  }
  for (size_t level = bloom_.size() - 1; level > 0; --level) {
    filter(list, grow_pipeline_, bloom_[level], bloom_[level - 1]);
  }
}

void PostPass::draw(CommandList& list, const Texture& hdr, const Texture& back_buffer) const {
  const Marker marker(list, "Post");
  list.IASetPrimitiveTopology(D3D_PRIMITIVE_TOPOLOGY_TRIANGLELIST);
  draw_bloom(list, hdr);
  list.SetGraphicsRootDescriptorTable(DrawRoot::kTextureT1, bloom_[0].shader_view);
  filter(list, tone_map_pipeline_, hdr, back_buffer);
}

}  // namespace particles
