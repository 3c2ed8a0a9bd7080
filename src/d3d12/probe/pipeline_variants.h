// What is known of a draw's pipeline, and the changed copies of it that questions need.
#pragma once

#include "d3d12/probe/bench_objects.h"
#include "d3d12/rewrite/pipeline_edit.h"
#include "d3d12/shader/signature.h"

namespace fp::probe {

struct PipelineFacts {
  std::set<Stage> stages;
  bool is_dxil = false;
  D3D12_DEPTH_STENCIL_DESC2 tests{};
  DXGI_FORMAT depth_format = DXGI_FORMAT_UNKNOWN;
  D3D12_CULL_MODE cull{};
  uint32_t sample_mask = 0;
  bool alpha_to_coverage = false;
  bool cuts_strips = false;
  bool discards = false;
  std::vector<SignatureElement> pixel_outputs;

  bool has(Stage stage) const { return stages.contains(stage); }
  bool writes(std::string_view semantic) const;
  // Whether the primitives that it rasterises are those that the draw reads.
  bool keeps_primitives() const {
    return !has(Stage::Geometry) && !has(Stage::Hull) && !has(Stage::Mesh);
  }
};

// Both methods throw an Error for an unknown answer if the draw runs a state object.
class PipelineVariants {
 public:
  explicit PipelineVariants(BenchObjects& objects) : objects_(objects) {}

  const PipelineFacts& facts(const FlatWork& draw);
  // `name` stands for all that `change` does. A variant streams nothing out, where it can do
  // without.
  ObjectId variant(const FlatWork& draw, const std::string& name,
                   const std::function<void(edit::PipelineEdit&)>& change);

 private:
  Bytes call_of(const FlatWork& draw) const;

  BenchObjects& objects_;
  std::map<ObjectId, PipelineFacts> facts_;
  std::map<std::pair<ObjectId, std::string>, ObjectId> variants_;
};

// Lets every fragment pass, and does `operation` to the stencil's bits in `mask`.
D3D12_DEPTH_STENCIL_DESC2 stencil_only(D3D12_STENCIL_OP operation, uint8_t mask = UINT8_MAX);

// It draws to this one colour target, with no blending, or else to none.
void set_scratch_targets(edit::PipelineEdit& pipeline, DXGI_FORMAT colour = DXGI_FORMAT_UNKNOWN,
                         size_t slot = 0);

}  // namespace fp::probe
