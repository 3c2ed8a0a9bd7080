// Shader model 6.
#include "shaders/model6.h"

#include "kit.h"

namespace scenes {
namespace {

SCENE(directly_indexed_heap) {
  D3D12_FEATURE_DATA_SHADER_MODEL model{D3D_SHADER_MODEL_6_6};
  if (FAILED(kit.device->CheckFeatureSupport(D3D12_FEATURE_SHADER_MODEL, &model, sizeof model)) ||
      model.HighestShaderModel < D3D_SHADER_MODEL_6_6) {
    skip("this runtime lacks shader model 6.6");
  }
  const Resource near_by = kit.buffer("near");
  const Resource far_off = kit.buffer("far", {1, 1, 1, 1});
  kit.words_uav(kit.views.at(3), near_by);
  kit.words_uav(kit.views.at(200), far_off);
  const Shader shader = shaders::model6_add_to_slot;
  Com<ID3D12RootSignature> signature;
  ok(kit.device->CreateRootSignature(0, shader.data(), shader.size(), signature.iid(),
                                     signature.out()));
  const D3D12_COMPUTE_PIPELINE_STATE_DESC desc{signature.get(), {shader.data(), shader.size()}};
  Com<ID3D12PipelineState> pipeline;
  ok(kit.device->CreateComputePipelineState(&desc, pipeline.iid(), pipeline.out()));

  Kit::begin();
  List& list = kit.list();
  const Words arguments{7, 200};
  list->SetComputeRootSignature(signature.get());
  list->SetPipelineState(pipeline.get());
  list->SetComputeRoot32BitConstants(0, arguments.size(), arguments.data(), 0);
  list->Dispatch(1, 1, 1);
  kit.run(list);
  kit.end();
  expect({.kind = "output", .resource = "near", .bytes = filled(0, 4), .inferred = true});
  expect({.kind = "output", .resource = "far", .bytes = filled(8, 4), .inferred = true});
}

}  // namespace
}  // namespace scenes
