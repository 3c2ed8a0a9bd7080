// Draws the moon's shadow map, and then the stones, the ground and the sky.
#pragma once

#include "gpu/pipelines.h"
#include "gpu/textures.h"
#include "world/scenery.h"

namespace particles {

class ScenePass {
 public:
  // Records its uploads on the device's list.
  ScenePass(Device& device, TextureMaker& textures, Pipelines& pipelines);

  void draw_shadows(CommandList& list) const;
  void draw(CommandList& list, const Texture& colour, const Texture& depth) const;

 private:
  struct Model {
    Model(Device& device, const std::string& name, const Mesh& mesh);
    void draw(CommandList& list, const Pipeline& pipeline) const;

    Resource vertices, indices;
    D3D12_VERTEX_BUFFER_VIEW vertex_view;
    D3D12_INDEX_BUFFER_VIEW index_view;
  };

  Model stones_, ground_;
  Texture shadow_map_;
  const Pipeline &shadow_pipeline_, &stone_pipeline_, &ground_pipeline_, &sky_pipeline_;
};

}  // namespace particles
