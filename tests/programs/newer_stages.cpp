// Pipeline streams, mesh and amplification shaders, variable-rate shading and sampler feedback.
#include "shaders/newer_stages.h"

#include <bit>
#include "kit.h"

namespace scenes {
namespace {

// One part of a pipeline stream.
template <D3D12_PIPELINE_STATE_SUBOBJECT_TYPE kType, class Value>
Words part(const Value& value) {
  struct alignas(void*) Part {
    D3D12_PIPELINE_STATE_SUBOBJECT_TYPE type;
    Value value;
  };
  return words_of(Part{kType, value});
}

Com<ID3D12PipelineState> from_stream(const Kit& kit, const Words& parts) {
  Words stream = words_of(
      part<D3D12_PIPELINE_STATE_SUBOBJECT_TYPE_ROOT_SIGNATURE>(kit.root_signature.get()), parts);
  const D3D12_PIPELINE_STATE_STREAM_DESC desc{stream.size() * sizeof(uint32_t), stream.data()};
  Com<ID3D12PipelineState> made;
  ok(kit.newer<ID3D12Device2>()->CreatePipelineState(&desc, made.iid(), made.out()));
  return made;
}

// What a stream needs to draw triangles to one target of words. The rest has defaults.
Words drawing_parts(const Kit& kit, Shader pixel) {
  const auto plain = kit.graphics_desc(pixel);
  return words_of(part<D3D12_PIPELINE_STATE_SUBOBJECT_TYPE_PS>(plain.PS),
                  part<D3D12_PIPELINE_STATE_SUBOBJECT_TYPE_RASTERIZER>(plain.RasterizerState),
                  part<D3D12_PIPELINE_STATE_SUBOBJECT_TYPE_PRIMITIVE_TOPOLOGY>(
                      D3D12_PRIMITIVE_TOPOLOGY_TYPE_TRIANGLE),
                  part<D3D12_PIPELINE_STATE_SUBOBJECT_TYPE_RENDER_TARGET_FORMATS>(
                      D3D12_RT_FORMAT_ARRAY{{DXGI_FORMAT_R32_UINT}, 1}));
}

SCENE(pipeline_streams) {
  const Target colour = kit.target("colour");
  const Resource words = kit.buffer("words");
  const auto adding =
      from_stream(kit, part<D3D12_PIPELINE_STATE_SUBOBJECT_TYPE_CS>(bytecode(shaders::scenes_add)));
  const auto painting = from_stream(
      kit, words_of(drawing_parts(kit, shaders::scenes_paint),
                    part<D3D12_PIPELINE_STATE_SUBOBJECT_TYPE_VS>(bytecode(shaders::scenes_cover))));
  Kit::begin();
  List& list = kit.list();
  list->SetPipelineState(adding.get());
  list->SetComputeRoot32BitConstant(kArguments, 3, 0);
  list->SetComputeRootUnorderedAccessView(kWords, address(words));
  list->Dispatch(1, 1, 1);
  list.bind(colour);
  list.draw(painting.get(), 4);
  kit.run(list);
  kit.end();
  expect({"output", "words", filled(3, 4)});
  expect({"target", "colour", filled(4, kTexels)});
  expect_passes({1});
  require_same(kit.read(words, kCommon), filled(3, 4));
  require_same(kit.read(colour.resource, kTarget), filled(4, kTexels));
}

SCENE(out_of_depth_bounds) {
  if (!kit.features<D3D12_FEATURE_DATA_D3D12_OPTIONS2>(D3D12_FEATURE_D3D12_OPTIONS2)
           .DepthBoundsTestSupported)
    skip("this runtime has no depth bounds test");
  const Target colour = kit.target("colour");
  const Target depth = kit.depth_stencil("depth");
  const D3D12_DEPTH_STENCIL_DESC1 bounded{.DepthFunc = D3D12_COMPARISON_FUNC_ALWAYS,
                                          .DepthBoundsTestEnable = TRUE};
  const auto pipeline = from_stream(
      kit, words_of(drawing_parts(kit, shaders::scenes_paint),
                    part<D3D12_PIPELINE_STATE_SUBOBJECT_TYPE_VS>(bytecode(shaders::scenes_cover)),
                    part<D3D12_PIPELINE_STATE_SUBOBJECT_TYPE_DEPTH_STENCIL1>(bounded),
                    part<D3D12_PIPELINE_STATE_SUBOBJECT_TYPE_DEPTH_STENCIL_FORMAT>(
                        DXGI_FORMAT_D32_FLOAT_S8X24_UINT)));
  Kit::begin();
  List& list = kit.list();
  list->OMSetRenderTargets(1, &colour.view, FALSE, &depth.view);
  list.newer()->OMSetDepthBounds(0.5, 1);
  list.draw(pipeline.get(), 4);
  list.newer()->OMSetDepthBounds(0, 0.5);
  list.draw(pipeline.get(), 5);
  kit.run(list);
  kit.end();
  expect({"target", "colour", filled(4, kTexels)});
  expect({"target", "depth", filled(std::bit_cast<uint32_t>(1.0F), kTexels)});
  expect({"target", "depth", Bytes(kTexels), 1});
  expect_passes({2});
  require_same(kit.read(colour.resource, kTarget), filled(4, kTexels));
}

SCENE(mesh_and_amplification) {
  const auto has = kit.features<D3D12_FEATURE_DATA_D3D12_OPTIONS7>(D3D12_FEATURE_D3D12_OPTIONS7);
  if (has.MeshShaderTier < D3D12_MESH_SHADER_TIER_1) skip("this runtime has no mesh shaders");
  const Target colour = kit.target("colour");
  const Resource words = kit.buffer("words");
  const Resource source = kit.buffer("source", {100, 200});
  const auto pipeline = from_stream(
      kit,
      words_of(
          part<D3D12_PIPELINE_STATE_SUBOBJECT_TYPE_AS>(bytecode(shaders::newer_stages_amplify)),
          part<D3D12_PIPELINE_STATE_SUBOBJECT_TYPE_MS>(bytecode(shaders::newer_stages_strip)),
          drawing_parts(kit, shaders::newer_stages_shade)));
  Kit::begin();
  List& list = kit.list();
  list.bind(colour);
  list->SetPipelineState(pipeline.get());
  const D3D12_VIEWPORT fitted{0, 0, 4, 4, 0, 1};
  list->RSSetViewports(1, &fitted);
  list->SetGraphicsRoot32BitConstant(kArguments, 5, 0);
  list->SetGraphicsRootUnorderedAccessView(kWords, address(words));
  list->SetGraphicsRootShaderResourceView(kSource, address(source));
  list.newer<ID3D12GraphicsCommandList6>()->DispatchMesh(1, 1, 1);
  kit.run(list);
  kit.end();
  const Words row{105, 105, 205, 205};
  const Bytes image = bytes_of(words_of(row, row, row, row));
  expect({"target", "colour", image});
  expect({"output", "words", bytes_of({5, 6, 7, 0})});
  expect_passes({1});
  require_same(kit.read(colour.resource, kTarget), image);
  require_same(kit.read(words, kCommon), bytes_of({5, 6, 7, 0}));
}

// Only the call that binds it names the image, which was filled before the frame.
SCENE(shading_rate_image) {
  const auto has = kit.features<D3D12_FEATURE_DATA_D3D12_OPTIONS6>(D3D12_FEATURE_D3D12_OPTIONS6);
  if (has.VariableShadingRateTier < D3D12_VARIABLE_SHADING_RATE_TIER_2) {
    skip("this runtime has no shading rate images");
  }
  const Target colour = kit.target("colour");
  const Resource rates =
      kit.texture("rates", texture_desc({}, DXGI_FORMAT_R8_UINT),
                  D3D12_RESOURCE_STATE_SHADING_RATE_SOURCE, D3D12_SHADING_RATE_2X2);
  auto pipeline = kit.graphics_desc(shaders::newer_stages_show_rate);
  pipeline.VS = bytecode(shaders::newer_stages_cover);
  const std::vector combiners{D3D12_SHADING_RATE_COMBINER_PASSTHROUGH,
                              D3D12_SHADING_RATE_COMBINER_OVERRIDE};
  Kit::begin();
  List& list = kit.list();
  list.bind(colour);
  const auto newer = list.newer<ID3D12GraphicsCommandList5>();
  newer->RSSetShadingRate(D3D12_SHADING_RATE_1X1, combiners.data());
  newer->RSSetShadingRateImage(rates.get());
  list.draw(kit.pipeline(pipeline), 100);
  kit.run(list);
  kit.end();
  const Bytes image = filled(100 + D3D12_SHADING_RATE_2X2, kTexels);
  expect({"target", "colour", image});
  expect_passes({1});
  require_same(kit.read(colour.resource, kTarget), image);
}

// For a texture of this description, with a region for each quarter.
Resource feedback_map(const Kit& kit, const D3D12_RESOURCE_DESC& paired) {
  const D3D12_HEAP_PROPERTIES memory{D3D12_HEAP_TYPE_DEFAULT};
  const D3D12_RESOURCE_DESC1 desc{
      .Dimension = paired.Dimension,
      .Width = paired.Width,
      .Height = paired.Height,
      .DepthOrArraySize = 1,
      .MipLevels = paired.MipLevels,
      .Format = DXGI_FORMAT_SAMPLER_FEEDBACK_MIN_MIP_OPAQUE,
      .SampleDesc = {1, 0},
      .Flags = D3D12_RESOURCE_FLAG_ALLOW_UNORDERED_ACCESS,
      .SamplerFeedbackMipRegion = {paired.Height / 2, paired.Height / 2, 1}};
  Resource made;
  ok(kit.newer<ID3D12Device8>()->CreateCommittedResource2(
      &memory, D3D12_HEAP_FLAG_NONE, &desc, kUav, nullptr, nullptr, made.iid(), made.out()));
  set_name(made.get(), "feedback");
  return made;
}

// The map is opaque, so a shader shows what it decodes to.
SCENE(sampler_feedback) {
  const auto has = kit.features<D3D12_FEATURE_DATA_D3D12_OPTIONS7>(D3D12_FEATURE_D3D12_OPTIONS7);
  if (has.SamplerFeedbackTier < D3D12_SAMPLER_FEEDBACK_TIER_0_9) {
    skip("this runtime has no sampler feedback");
  }
  auto desc = texture_desc({}, DXGI_FORMAT_R32_FLOAT);
  desc.Width = desc.Height = 32;
  desc.MipLevels = 3;
  const Resource sampled = kit.make("sampled", desc, kRead);
  const Resource feedback = feedback_map(kit, desc);
  desc = texture_desc({}, DXGI_FORMAT_R8_UINT);
  desc.Width = desc.Height = 2;
  const Resource decoded = kit.make("decoded", desc, D3D12_RESOURCE_STATE_RESOLVE_DEST);
  const Resource words = kit.buffer("words");
  const Slot table = kit.views.at(0);
  const Slot visible = kit.views.at(1);
  const Slot decoded_view = kit.views.at(2);
  const Slot hidden = kit.cpu_views.next();
  kit.device->CreateShaderResourceView(sampled.get(), nullptr, table.cpu);
  kit.device->CreateShaderResourceView(decoded.get(), nullptr, decoded_view.cpu);
  for (const Slot& slot : {visible, hidden}) {
    kit.newer<ID3D12Device8>()->CreateSamplerFeedbackUnorderedAccessView(sampled.get(),
                                                                         feedback.get(), slot.cpu);
  }
  const Shader shader = shaders::newer_stages_leave_feedback;
  const auto signature = kit.make_root_signature(shader);
  const D3D12_COMPUTE_PIPELINE_STATE_DESC compute{signature.get(), bytecode(shader)};
  Com<ID3D12PipelineState> pipeline;
  ok(kit.device->CreateComputePipelineState(&compute, pipeline.iid(), pipeline.out()));

  Kit::begin();
  List& list = kit.list();
  list->ClearUnorderedAccessViewUint(visible.gpu, hidden.cpu, feedback.get(), Words(4).data(), 0,
                                     nullptr);
  list.uav_barrier();
  list->SetComputeRootSignature(signature.get());
  list->SetComputeRootDescriptorTable(0, table.gpu);
  list->SetPipelineState(pipeline.get());
  list->Dispatch(1, 1, 1);
  list.barrier(feedback, kUav, D3D12_RESOURCE_STATE_RESOLVE_SOURCE);
  list.newer()->ResolveSubresourceRegion(decoded.get(), 0, 0, 0, feedback.get(), kAll, nullptr,
                                         DXGI_FORMAT_R8_UINT,
                                         D3D12_RESOLVE_MODE_DECODE_SAMPLER_FEEDBACK);
  list.barrier(decoded, D3D12_RESOURCE_STATE_RESOLVE_DEST, kRead);
  list.set_up();
  list->SetComputeRootDescriptorTable(kSrvTable, decoded_view.gpu);
  list.dispatch(shaders::scenes_add_texels, words);
  kit.run(list);
  kit.end();
  const Bytes top_row = bytes_of({0xff, 0, 0, 0});  // Never sampled, mip 0, and past the edge.
  expect({"transfer", "decoded", {0xff, 0, 0xff, 0xff}});
  expect({"output", "words", top_row});
  require_same(kit.read(words, kCommon), top_row);
}

}  // namespace
}  // namespace scenes
