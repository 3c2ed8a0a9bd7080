// Puts the passes in order to make a frame.
#pragma once

#include "passes/billboard_pass.h"
#include "passes/post_pass.h"
#include "passes/scene_pass.h"

namespace particles {

class Renderer {
 public:
  // Records its uploads on the device's list, which must be submitted before the first frame.
  Renderer(Device& device, ShaderFolder shaders, Faults faults);
  ~Renderer() { device_.wait_until_idle(); }
  Renderer(const Renderer&) = delete;
  Renderer& operator=(const Renderer&) = delete;

  // Simulates every emitter and draws those in `visible`, into the current back buffer.
  void record(const Show& show, const Camera& camera, const DrawList& visible);

  [[nodiscard]] const ParticlePools& pools() const { return pools_; }

 private:
  Device& device_;
  TextureMaker textures_;
  Pipelines pipelines_;
  Texture hdr_, depth_;
  std::array<Texture, Device::kFramesInFlight> back_buffers_;
  ParticlePools pools_;
  ScenePass scene_;
  BillboardPass billboards_;
  PostPass post_;
};

}  // namespace particles
