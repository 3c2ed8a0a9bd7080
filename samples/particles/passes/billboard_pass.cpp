#include "passes/billboard_pass.h"

#include "shaders/billboard.h"
#include "world/sprites.h"

namespace particles {
namespace {

Texture upload_sprites(TextureMaker& textures) {
  const auto texels = paint_sprites();
  return textures.image("Sprites", {kSpriteSize, kSpriteSize}, std::as_bytes(std::span(texels)));
}

}  // namespace

DrawList emitters_to_draw(const Show& show, const Camera& camera, bool cull) {
  DrawList emitters;
  for (const Emitter& emitter : show.emitters()) {
    if (!cull || may_be_visible(bounds(emitter.effect.behaviour), camera.view_projection))
      emitters.push_back(&emitter);
  }
  std::ranges::stable_sort(emitters, std::greater(), [&](const Emitter* emitter) {
    return length(emitter->effect.behaviour.origin - camera.eye);
  });
  return emitters;
}

BillboardPass::BillboardPass(TextureMaker& textures, Pipelines& pipelines)
    : sprites_(upload_sprites(textures)),
      pipeline_(pipelines.add({.name = "Billboards",
                               .vs = PARTICLES_SHADER(billboard, vs),
                               .ps = PARTICLES_SHADER(billboard, ps),
                               .colour_format = kHdrFormat,
                               .blends = true})) {}

void BillboardPass::draw(CommandList& list, const DrawList& emitters, const ParticlePools& pools,
                         const Texture& colour, const Texture& depth) const {
  if (emitters.empty()) return;
  const Marker marker(list, "Particles");
  std::vector<D3D12_RESOURCE_BARRIER> barriers;
  for (const Emitter* emitter : emitters) {
    barriers.push_back(CD3DX12_RESOURCE_BARRIER::Transition(
        pools.of(*emitter).particles.Get(), D3D12_RESOURCE_STATE_UNORDERED_ACCESS,
        D3D12_RESOURCE_STATE_NON_PIXEL_SHADER_RESOURCE));
  }
  list.ResourceBarrier(static_cast<UINT>(barriers.size()), barriers.data());

  const DrawingTo target(list, &colour);
  list.SetPipelineState(pipeline_.state.Get());
  list.IASetPrimitiveTopology(D3D_PRIMITIVE_TOPOLOGY_TRIANGLESTRIP);
  list.SetGraphicsRootDescriptorTable(DrawRoot::kTextureT0, sprites_.shader_view);
  list.SetGraphicsRootDescriptorTable(DrawRoot::kTextureT1, depth.shader_view);
  for (const Emitter* emitter : emitters) {
    const Marker part(list, emitter->effect.name);
    const Pool& pool = pools.of(*emitter);
    list.SetGraphicsRootConstantBufferView(DrawRoot::kEmitterB1, pool.constants);
    list.SetGraphicsRootShaderResourceView(DrawRoot::kPoolT2,
                                           pool.particles->GetGPUVirtualAddress());
    list.DrawInstanced(4, emitter->capacity, 0, 0);
  }
}

}  // namespace particles
