// Turns the HDR picture into the one that is shown: bloom, then tone mapping.
#pragma once

#include "gpu/pipelines.h"
#include "gpu/textures.h"

namespace particles {

class PostPass {
 public:
  PostPass(Size size, TextureMaker& textures, Pipelines& pipelines);

  void draw(CommandList& list, const Texture& hdr, const Texture& back_buffer) const;

 private:
  void draw_bloom(CommandList& list, const Texture& hdr) const;

  std::array<Texture, 4> bloom_;  // Each half the size of the one before.
  const Pipeline &shrink_pipeline_, &grow_pipeline_, &tone_map_pipeline_;
};

}  // namespace particles
