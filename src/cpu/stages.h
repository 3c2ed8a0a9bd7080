// The stages of a draw before the rasteriser. Each hands its primitives on in their order.
#pragma once

#include "cpu/draw.h"

namespace fp::cpu {

// One view of one draw.
struct DrawRun {
  const Draw& draw;
  const Pipeline& pipeline;
  const Call& call;
  Workers& workers;
  uint32_t view = 0;

  // That of the calling thread, loaded with the stage's shader.
  Wave& wave(Desk& desk, Stage stage, size_t function = 0) const;
};

using GeometryTaker = std::function<void(Geometry&)>;

void shade_vertices(const DrawRun& run, const GeometryTaker& next);
void tessellate(const DrawRun& run, Geometry& patches, const GeometryTaker& next);
void shade_primitives(const DrawRun& run, Geometry& primitives, const GeometryTaker& next);
void shade_meshes(const DrawRun& run, const GeometryTaker& next);
void rasterise(const DrawRun& run, const Geometry& primitives);

}  // namespace fp::cpu
