// Blends the particles of the emitters that can be seen over the scene.
#pragma once

#include "gpu/textures.h"
#include "passes/particle_pools.h"
#include "world/camera.h"

namespace particles {

using DrawList = std::vector<const Emitter*>;

// From back to front, as blending needs. With `cull`, only those in the camera's frustum.
DrawList emitters_to_draw(const Show& show, const Camera& camera, bool cull);

class BillboardPass {
 public:
  BillboardPass(TextureMaker& textures, Pipelines& pipelines);

  // Leaves the pools that it drew in the NON_PIXEL_SHADER_RESOURCE state.
  void draw(CommandList& list, const DrawList& emitters, const ParticlePools& pools,
            const Texture& colour, const Texture& depth) const;

 private:
  Texture sprites_;
  const Pipeline& pipeline_;
};

}  // namespace particles
