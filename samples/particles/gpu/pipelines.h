// The two root signatures and every pipeline, which is made again when its shader files change.
#pragma once

#include <deque>

#include "gpu/device.h"
#include "gpu/shader_folder.h"

namespace particles {

// Root parameters, with the registers that the shaders know them by.
struct DrawRoot {
  enum : uint8_t { kFrameB0, kEmitterB1, kTextureT0, kTextureT1, kPoolT2, kCount };
};
struct ComputeRoot {
  enum : uint8_t { kEmitterB1, kPoolU0, kCounterU1, kCount };
};

struct PipelineRecipe {
  std::string name;
  Shader vs, ps, cs;
  DXGI_FORMAT colour_format = DXGI_FORMAT_UNKNOWN;
  bool reads_vertices = false;
  bool uses_depth = false;
  bool blends = false;  // With premultiplied alpha.
};

struct Pipeline {
  PipelineRecipe recipe;
  ComPtr<ID3D12PipelineState> state;
  std::array<FileVersion, 3> files_seen;
};

class Pipelines {
 public:
  Pipelines(Device& device, ShaderFolder folder);

  // Starts with the built-in shaders. The reference lasts as long as this object.
  const Pipeline& add(PipelineRecipe recipe);

  // A pipeline that cannot be made again stays as it was. Either outcome is told on stderr.
  void reload_changed();

  void bind_root_signatures(CommandList& list) const;

 private:
  [[nodiscard]] ComPtr<ID3D12PipelineState> make(const PipelineRecipe& recipe,
                                                 const ShaderFolder& folder) const;

  Device& device_;
  ShaderFolder folder_;
  ComPtr<ID3D12RootSignature> draw_root_, compute_root_;
  std::deque<Pipeline> pipelines_;
};

}  // namespace particles
