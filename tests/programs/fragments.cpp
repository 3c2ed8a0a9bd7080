// Fragments that pass and fail in known ways. tests/system/test_history.py follows them.
#include "shaders/fragments.h"

#include <bit>
#include "kit.h"

namespace scenes {
namespace {

using Desc = D3D12_GRAPHICS_PIPELINE_STATE_DESC;

constexpr D3D12_VIEWPORT kFittedViewport{0, 0, 4, 4, 0, 1};

struct Layers {
  uint32_t value = 0;
  uint32_t reversed = 0;
  float depth = 0;
  uint32_t triangles = 1;
  uint32_t instances = 1;
};

void set_layers(const List& list, const Desc& desc, const Layers& layers) {
  list->SetPipelineState(list.kit->pipeline(desc));
  list->RSSetViewports(1, &kFittedViewport);
  list->SetGraphicsRoot32BitConstants(kArguments, 3, &layers, 0);
}

void draw_layers(const List& list, const Desc& desc, const Layers& layers) {
  set_layers(list, desc, layers);
  list->DrawInstanced(3 * layers.triangles, layers.instances, 0, 0);
}

Desc layers_desc(const Kit& kit, Shader vertex = shaders::fragments_layers,
                 Shader pixel = shaders::fragments_shade) {
  Desc desc = kit.graphics_desc(pixel);
  desc.VS = bytecode(vertex);
  return desc;
}

void fail_each_way(Kit& kit, Shader vertex, Shader pixel, Shader discarding) {
  const Target colour = kit.target("colour");
  const Target depth = kit.depth_stencil("depth");
  Desc plain = layers_desc(kit, vertex, pixel);
  plain.DSVFormat = kit.depth_desc().DSVFormat;
  plain.DepthStencilState = kit.depth_desc().DepthStencilState;
  plain.DepthStencilState.DepthFunc = D3D12_COMPARISON_FUNC_LESS;
  Desc culls = plain;
  culls.RasterizerState.CullMode = D3D12_CULL_MODE_BACK;
  Desc tests_stencil = plain;
  tests_stencil.DepthStencilState.FrontFace.StencilFunc = D3D12_COMPARISON_FUNC_NOT_EQUAL;
  Desc discards = plain;
  discards.PS = bytecode(discarding);
  Desc masks = plain;
  masks.SampleMask = 0xfffffffe;
  const D3D12_RECT whole{0, 0, 4, 4};
  const D3D12_RECT corner{3, 3, 4, 4};

  Kit::begin();
  List& list = kit.list();
  list->ClearRenderTargetView(colour.view, std::array<float, 4>{1}.data(), 0, nullptr);
  list->OMSetRenderTargets(1, &colour.view, FALSE, &depth.view);
  list->OMSetStencilRef(3);
  draw_layers(list, plain, {.value = 10, .depth = 0.5});
  draw_layers(list, culls, {.value = 20, .reversed = 1, .depth = 0.25});
  list->RSSetScissorRects(1, &corner);
  draw_layers(list, plain, {.value = 30, .depth = 0.4375});
  list->RSSetScissorRects(1, &whole);
  draw_layers(list, plain, {.value = 40, .depth = 0.75});
  draw_layers(list, tests_stencil, {.value = 50, .depth = 0.25});
  draw_layers(list, discards, {.value = 61, .depth = 0.25});
  draw_layers(list, masks, {.value = 70, .depth = 0.25});
  list->OMSetStencilRef(5);
  draw_layers(list, plain, {.value = 80, .depth = 0.375, .triangles = 3});
  draw_layers(list, plain, {.value = 90, .depth = 0.125, .instances = 2});
  kit.run(list);
  kit.end();

  expect({"transfer", "colour", filled(1, kTexels)});
  expect({"target", "colour", filled(90, kTexels)});
  expect({"target", "depth", filled(std::bit_cast<uint32_t>(0.125F), kTexels)});
  expect({"target", "depth", Bytes(kTexels, 5), 1});
  expect_passes({9});
  require_same(kit.read(colour.resource, kTarget), filled(90, kTexels));
}

SCENE(each_way_to_fail) {
  fail_each_way(kit, shaders::fragments_layers, shaders::fragments_shade,
                shaders::fragments_even_only);
}

SCENE(each_way_to_fail_in_dxil) {
  kit.need_shader_model(D3D_SHADER_MODEL_6_0);
  fail_each_way(kit, shaders::fragments_layers_dxil, shaders::fragments_shade_dxil,
                shaders::fragments_even_only_dxil);
}

SCENE(one_sample_of_four) {
  auto texture = texture_desc(D3D12_RESOURCE_FLAG_ALLOW_RENDER_TARGET);
  texture.SampleDesc.Count = 4;
  const Resource samples = kit.make("colour", texture, kTarget);
  const Target colour{samples, kit.rtv(samples)};
  Desc all = layers_desc(kit);
  all.SampleDesc.Count = 4;
  Desc third = all;
  third.SampleMask = 0b0100;

  Kit::begin();
  List& list = kit.list();
  list->ClearRenderTargetView(colour.view, std::array<float, 4>{1}.data(), 0, nullptr);
  list.bind(colour);
  draw_layers(list, all, {.value = 5});
  draw_layers(list, third, {.value = 7});
  draw_layers(list, third, {.value = 9});
  kit.run(list);
  kit.end();

  expect({"transfer", "colour", filled(1, 4 * kTexels)});
  expect({"target", "colour",
          bytes_of(words_of(Words(2 * kTexels, 5), Words(kTexels, 9), Words(kTexels, 5)))});
  expect_passes({3});
}

SCENE(commands_over_one_another) {
  const Target colour = kit.target("colour");
  const Words records{3, 1, 0, 0, 6, 1, 0, 0, 3, 3, 0, 0};
  const Resource commands = kit.upload(records);
  const auto signature =
      kit.command_signature({{D3D12_INDIRECT_ARGUMENT_TYPE_DRAW}}, sizeof(D3D12_DRAW_ARGUMENTS));

  Kit::begin();
  List& list = kit.list();
  list.bind(colour);
  set_layers(list, layers_desc(kit), {.value = 10, .depth = 0.5});
  list->ExecuteIndirect(signature.get(), 3, commands.get(), 0, nullptr, 0);
  kit.run(list);
  kit.end();

  expect({"input", "upload", bytes_of(records)});
  expect({"target", "colour", filled(30, kTexels)});
  expect_passes({1});
  require_same(kit.read(colour.resource, kTarget), filled(30, kTexels));
}

SCENE(texture_chosen_by_a_constant) {
  constexpr uint32_t kFirstSlot = 3;
  const Target colour = kit.target("colour");
  std::vector<Resource> materials;
  for (uint8_t index = 0; index < 8; ++index) {
    materials.push_back(kit.texture("material " + std::to_string(index),
                                    texture_desc({}, DXGI_FORMAT_R8G8B8A8_UNORM), kPixelRead,
                                    100 + index));
    kit.device->CreateShaderResourceView(materials.back().get(), nullptr,
                                         kit.views.at(kFirstSlot + index).cpu);
  }
  const Heap samplers(kit.device.get(), D3D12_DESCRIPTOR_HEAP_TYPE_SAMPLER, /*visible=*/true);
  for (const uint32_t index : {0, 1}) {
    const auto mode =
        index == 0 ? D3D12_TEXTURE_ADDRESS_MODE_WRAP : D3D12_TEXTURE_ADDRESS_MODE_MIRROR;
    const D3D12_SAMPLER_DESC sampler{D3D12_FILTER_MIN_MAG_MIP_POINT, mode, mode, mode};
    kit.device->CreateSampler(&sampler, samplers.at(index).cpu);
  }
  const D3D12_DESCRIPTOR_RANGE textures{D3D12_DESCRIPTOR_RANGE_TYPE_SRV, UINT_MAX, 0, 1};
  const D3D12_DESCRIPTOR_RANGE filters{D3D12_DESCRIPTOR_RANGE_TYPE_SAMPLER, UINT_MAX, 0, 1};
  const auto signature = kit.make_root_signature(serialize(
      {{.ParameterType = D3D12_ROOT_PARAMETER_TYPE_32BIT_CONSTANTS, .Constants = {0, 0, 4}},
       {.ParameterType = D3D12_ROOT_PARAMETER_TYPE_DESCRIPTOR_TABLE,
        .DescriptorTable = {1, &textures}},
       {.ParameterType = D3D12_ROOT_PARAMETER_TYPE_DESCRIPTOR_TABLE,
        .DescriptorTable = {1, &filters}}},
      {}));
  Desc desc = layers_desc(kit, shaders::fragments_layers, shaders::fragments_from_material);
  desc.pRootSignature = signature.get();
  const std::array heaps{kit.views.heap.get(), samplers.heap.get()};

  Kit::begin();
  List& list = kit.list();
  list.bind(colour);
  list->SetDescriptorHeaps(heaps.size(), heaps.data());
  list->SetGraphicsRootSignature(signature.get());
  list->SetGraphicsRootDescriptorTable(1, kit.views.at(kFirstSlot).gpu);
  list->SetGraphicsRootDescriptorTable(2, samplers.at(0).gpu);
  draw_layers(list, desc, {.value = 4});
  draw_layers(list, desc, {.value = 5});
  draw_layers(list, desc, {.value = 6});
  kit.run(list);
  kit.end();

  expect({"target", "colour", filled(106, kTexels)});
  expect_passes({3});
  require_same(kit.read(colour.resource, kTarget), filled(106, kTexels));
}

SCENE(tessellated_and_mirrored) {
  const Target colour = kit.target("colour");
  Desc desc = layers_desc(kit);
  desc.HS = bytecode(shaders::fragments_keep_patch);
  desc.DS = bytecode(shaders::fragments_halve);
  desc.GS = bytecode(shaders::fragments_mirror);
  desc.PrimitiveTopologyType = D3D12_PRIMITIVE_TOPOLOGY_TYPE_PATCH;

  Kit::begin();
  List& list = kit.list();
  list.bind(colour);
  list->IASetPrimitiveTopology(D3D_PRIMITIVE_TOPOLOGY_3_CONTROL_POINT_PATCHLIST);
  draw_layers(list, desc, {.value = 7, .depth = 0.5});
  kit.run(list);
  kit.end();

  expect({"target", "colour", filled(2107, kTexels)});
  expect_passes({1});
  require_same(kit.read(colour.resource, kTarget), filled(2107, kTexels));
}

}  // namespace
}  // namespace scenes
