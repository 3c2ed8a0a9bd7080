#include "game/pipelines.h"

#include "shaders/bindless.h"
#include "shaders/game.h"
#include "shape/contents.h"

namespace fp::bench {
namespace {

D3D12_SHADER_BYTECODE pixel_shader(bool bindless) {
  if (bindless) return {shaders::bindless_ps, sizeof shaders::bindless_ps};
  return {shaders::game_ps, sizeof shaders::game_ps};
}

Com<ID3D12RootSignature> make_signature(ID3D12Device* device, D3D12_SHADER_BYTECODE shader) {
  Com<ID3D12RootSignature> made;
  check(device->CreateRootSignature(0, shader.pShaderBytecode, shader.BytecodeLength, made.iid(),
                                    made.out()),
        "making the root signature");
  return made;
}

Com<ID3D12PipelineState> make_pipeline(ID3D12Device* device, ID3D12RootSignature* signature,
                                       D3D12_SHADER_BYTECODE shader, DXGI_FORMAT format,
                                       uint32_t material) {
  const bool blends = material == kMaterials - 1;
  const D3D12_INPUT_ELEMENT_DESC inputs[] = {
      {"POSITION", 0, DXGI_FORMAT_R32G32B32_FLOAT, 0, offsetof(Vertex, position)},
      {"NORMAL", 0, DXGI_FORMAT_R8G8B8A8_SNORM, 0, offsetof(Vertex, normal)},
      {"TEXCOORD", 0, DXGI_FORMAT_R16G16_UNORM, 0, offsetof(Vertex, uv)}};
  const D3D12_GRAPHICS_PIPELINE_STATE_DESC desc{
      .pRootSignature = signature,
      .VS = {shaders::game_vs, sizeof shaders::game_vs},
      .PS = shader,
      .BlendState = {.RenderTarget = {{blends, FALSE, D3D12_BLEND_SRC_ALPHA,
                                       D3D12_BLEND_INV_SRC_ALPHA, D3D12_BLEND_OP_ADD,
                                       D3D12_BLEND_ONE, D3D12_BLEND_ZERO, D3D12_BLEND_OP_ADD,
                                       D3D12_LOGIC_OP_NOOP, D3D12_COLOR_WRITE_ENABLE_ALL}}},
      .SampleMask = UINT_MAX,
      .RasterizerState = {.FillMode = D3D12_FILL_MODE_SOLID,
                          .CullMode = D3D12_CULL_MODE_NONE,
                          .DepthBias = static_cast<INT>(material),
                          .DepthClipEnable = TRUE},
      .DepthStencilState = {TRUE, blends ? D3D12_DEPTH_WRITE_MASK_ZERO : D3D12_DEPTH_WRITE_MASK_ALL,
                            D3D12_COMPARISON_FUNC_LESS},
      .InputLayout = {inputs, std::size(inputs)},
      .PrimitiveTopologyType = D3D12_PRIMITIVE_TOPOLOGY_TYPE_TRIANGLE,
      .NumRenderTargets = 1,
      .RTVFormats = {format},
      .DSVFormat = kDepthFormat,
      .SampleDesc = {1, 0}};
  Com<ID3D12PipelineState> made;
  check(device->CreateGraphicsPipelineState(&desc, made.iid(), made.out()), "making a pipeline");
  return made;
}

}  // namespace

Pipelines::Pipelines(ID3D12Device* device, bool bindless)
    : signature(make_signature(device, pixel_shader(bindless))) {
  const D3D12_COMPUTE_PIPELINE_STATE_DESC desc{
      signature.get(), {shaders::bindless_lights, sizeof shaders::bindless_lights}};
  if (bindless)
    check(device->CreateComputePipelineState(&desc, lights.iid(), lights.out()),
          "making a pipeline");
  for (size_t format = 0; format < kTargetFormats.size(); ++format) {
    for (uint32_t material = 0; material < kMaterials; ++material) {
      states[format][material] = make_pipeline(device, signature.get(), pixel_shader(bindless),
                                               kTargetFormats[format], material);
    }
  }
}

}  // namespace fp::bench
