// Shader model 6.
#include "shaders/model6.h"

#include "kit.h"

namespace scenes {
namespace {

// Gives the shader a value of 7 and the slot of "far", and `sums` if there is one.
void dispatch_on_heap(Kit& kit, Shader shader, const Resource& sums = {}) {
  kit.need_shader_model(D3D_SHADER_MODEL_6_6);
  const Resource near_by = kit.buffer("near");
  const Resource far_off = kit.buffer("far", {1, 1, 1, 1});
  kit.words_uav(kit.views.at(3), near_by);
  kit.words_uav(kit.views.at(200), far_off);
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
  if (sums) list->SetComputeRootUnorderedAccessView(1, address(sums));
  list->Dispatch(1, 1, 1);
  kit.run(list);
  kit.end();
}

SCENE(heap_slot_that_a_root_constant_names) {
  dispatch_on_heap(kit, shaders::model6_add_to_slot);
  expect({.kind = "output", .resource = "far", .bytes = filled(8, 4), .inferred = true});
}

SCENE(directly_indexed_heap) {
  dispatch_on_heap(kit, shaders::model6_add_to_any_slot);
  expect({.kind = "output", .resource = "near", .bytes = filled(0, 4), .inferred = true});
  expect({.kind = "output", .resource = "far", .bytes = filled(8, 4), .inferred = true});
}

SCENE(heap_that_is_only_read_has_no_outputs) {
  dispatch_on_heap(kit, shaders::model6_add_from_slot, kit.buffer("sums"));
  expect({"output", "sums", filled(8, 4)});
}

}  // namespace
}  // namespace scenes
