#include "game/pipelines.h"

#include "game/contents.h"
#include "game/platform.h"
#include "shaders/game.h"

namespace fp::bench {
namespace {

Com<ID3D12RootSignature> make_signature(ID3D12Device* device) {
  const D3D12_DESCRIPTOR_RANGE layers{D3D12_DESCRIPTOR_RANGE_TYPE_SRV, kLayerCount, 0};
  const D3D12_DESCRIPTOR_RANGE earlier{D3D12_DESCRIPTOR_RANGE_TYPE_SRV, 1, kLayerCount};
  const auto table = [](const D3D12_DESCRIPTOR_RANGE& range) {
    return D3D12_ROOT_PARAMETER{.ParameterType = D3D12_ROOT_PARAMETER_TYPE_DESCRIPTOR_TABLE,
                                .DescriptorTable = {1, &range},
                                .ShaderVisibility = D3D12_SHADER_VISIBILITY_PIXEL};
  };
  const D3D12_ROOT_PARAMETER parameters[] = {
      {.ParameterType = D3D12_ROOT_PARAMETER_TYPE_32BIT_CONSTANTS, .Constants = {0, 0, 4}},
      {.ParameterType = D3D12_ROOT_PARAMETER_TYPE_CBV, .Descriptor = {1}},
      table(layers),
      table(earlier)};
  const D3D12_STATIC_SAMPLER_DESC sampler{.Filter = D3D12_FILTER_MIN_MAG_LINEAR_MIP_POINT,
                                          .AddressU = D3D12_TEXTURE_ADDRESS_MODE_WRAP,
                                          .AddressV = D3D12_TEXTURE_ADDRESS_MODE_WRAP,
                                          .AddressW = D3D12_TEXTURE_ADDRESS_MODE_WRAP,
                                          .ComparisonFunc = D3D12_COMPARISON_FUNC_NEVER,
                                          .MaxLOD = D3D12_FLOAT32_MAX};
  const D3D12_ROOT_SIGNATURE_DESC desc{
      std::size(parameters), parameters, 1, &sampler,
      D3D12_ROOT_SIGNATURE_FLAG_ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT};

  const auto serialize = reinterpret_cast<PFN_D3D12_SERIALIZE_ROOT_SIGNATURE>(
      runtime_export("D3D12SerializeRootSignature"));
  Com<ID3DBlob> blob;
  check(serialize(&desc, D3D_ROOT_SIGNATURE_VERSION_1, reinterpret_cast<ID3DBlob**>(blob.out()),
                  nullptr),
        "serializing the root signature");
  Com<ID3D12RootSignature> made;
  check(device->CreateRootSignature(0, blob->GetBufferPointer(), blob->GetBufferSize(), made.iid(),
                                    made.out()),
        "making the root signature");
  return made;
}

// The last material is see-through. The others differ in their depth bias.
Com<ID3D12PipelineState> make_pipeline(ID3D12Device* device, ID3D12RootSignature* signature,
                                       DXGI_FORMAT format, uint32_t material) {
  const bool blends = material == Pipelines::kMaterials - 1;
  const D3D12_INPUT_ELEMENT_DESC inputs[] = {
      {"POSITION", 0, DXGI_FORMAT_R32G32B32_FLOAT, 0, offsetof(Vertex, position)},
      {"NORMAL", 0, DXGI_FORMAT_R8G8B8A8_SNORM, 0, offsetof(Vertex, normal)},
      {"TEXCOORD", 0, DXGI_FORMAT_R16G16_UNORM, 0, offsetof(Vertex, uv)}};
  const D3D12_GRAPHICS_PIPELINE_STATE_DESC desc{
      .pRootSignature = signature,
      .VS = {shaders::game_vs, sizeof shaders::game_vs},
      .PS = {shaders::game_ps, sizeof shaders::game_ps},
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

Pipelines::Pipelines(ID3D12Device* device) : signature(make_signature(device)) {
  for (size_t format = 0; format < kTargetFormats.size(); ++format) {
    for (uint32_t material = 0; material < kMaterials; ++material) {
      states[format][material] =
          make_pipeline(device, signature.get(), kTargetFormats[format], material);
    }
  }
}

}  // namespace fp::bench
