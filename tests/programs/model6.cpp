// Shader model 6.
#include "shaders/model6.h"

#include "kit.h"

namespace scenes {
namespace {

SCENE(directly_indexed_heap) {
  kit.need_shader_model(D3D_SHADER_MODEL_6_6);
  const Resource near_by = kit.buffer("near");
  const Resource far_off = kit.buffer("far", {1, 1, 1, 1});
  kit.words_uav(kit.views.at(3), near_by);
  kit.words_uav(kit.views.at(200), far_off);
  const Shader shader = shaders::model6_add_to_slot;
  const auto signature = kit.make_root_signature(shader);
  const D3D12_COMPUTE_PIPELINE_STATE_DESC desc{signature.get(), bytecode(shader)};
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
