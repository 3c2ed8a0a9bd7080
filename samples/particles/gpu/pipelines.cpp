#include "gpu/pipelines.h"

#include <directx/d3dx12_root_signature.h>

#include <cstdio>
#include <utility>

#include "gpu/textures.h"
#include "world/scenery.h"

namespace particles {
namespace {

ComPtr<ID3D12RootSignature> make_root(const Device& device, const std::string& name,
                                      const D3D12_ROOT_SIGNATURE_DESC& desc) {
  ComPtr<ID3DBlob> blob;
  check(D3D12SerializeRootSignature(&desc, D3D_ROOT_SIGNATURE_VERSION_1, &blob, nullptr),
        "serialize '" + name + "'");
  ComPtr<ID3D12RootSignature> root;
  check(device->CreateRootSignature(0, blob->GetBufferPointer(), blob->GetBufferSize(),
                                    IID_PPV_ARGS(&root)),
        "create '" + name + "'");
  set_name(root.Get(), name);
  return root;
}

ComPtr<ID3D12RootSignature> make_draw_root(const Device& device) {
  const CD3DX12_DESCRIPTOR_RANGE t0(D3D12_DESCRIPTOR_RANGE_TYPE_SRV, 1, 0);
  const CD3DX12_DESCRIPTOR_RANGE t1(D3D12_DESCRIPTOR_RANGE_TYPE_SRV, 1, 1);
  std::array<CD3DX12_ROOT_PARAMETER, DrawRoot::kCount> parameters{};
  parameters[DrawRoot::kFrameB0].InitAsConstantBufferView(0);
  parameters[DrawRoot::kEmitterB1].InitAsConstantBufferView(1);
  parameters[DrawRoot::kTextureT0].InitAsDescriptorTable(1, &t0, D3D12_SHADER_VISIBILITY_PIXEL);
  parameters[DrawRoot::kTextureT1].InitAsDescriptorTable(1, &t1, D3D12_SHADER_VISIBILITY_PIXEL);
  parameters[DrawRoot::kPoolT2].InitAsShaderResourceView(2, 0, D3D12_SHADER_VISIBILITY_VERTEX);
  constexpr auto kClamp = D3D12_TEXTURE_ADDRESS_MODE_CLAMP;
  const std::array samplers{
      CD3DX12_STATIC_SAMPLER_DESC(0, D3D12_FILTER_MIN_MAG_LINEAR_MIP_POINT, kClamp, kClamp, kClamp),
      CD3DX12_STATIC_SAMPLER_DESC(1, D3D12_FILTER_COMPARISON_MIN_MAG_LINEAR_MIP_POINT, kClamp,
                                  kClamp, kClamp)};
  return make_root(device, "Draw root signature",
                   {parameters.size(), parameters.data(), samplers.size(), samplers.data(),
                    D3D12_ROOT_SIGNATURE_FLAG_ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT});
}

ComPtr<ID3D12RootSignature> make_compute_root(const Device& device) {
  std::array<CD3DX12_ROOT_PARAMETER, ComputeRoot::kCount> parameters{};
  parameters[ComputeRoot::kEmitterB1].InitAsConstantBufferView(1);
  parameters[ComputeRoot::kPoolU0].InitAsUnorderedAccessView(0);
  parameters[ComputeRoot::kCounterU1].InitAsUnorderedAccessView(1);
  return make_root(device, "Compute root signature", {parameters.size(), parameters.data()});
}

D3D12_GRAPHICS_PIPELINE_STATE_DESC fixed_function_state(const PipelineRecipe& recipe) {
  static constexpr std::array<D3D12_INPUT_ELEMENT_DESC, 2> kVertex{
      {{"POSITION", 0, DXGI_FORMAT_R32G32B32_FLOAT, 0, offsetof(Vertex, position)},
       {"NORMAL", 0, DXGI_FORMAT_R32G32B32_FLOAT, 0, offsetof(Vertex, normal)}}};
  D3D12_GRAPHICS_PIPELINE_STATE_DESC desc{
      .BlendState = CD3DX12_BLEND_DESC(D3D12_DEFAULT),
      .SampleMask = D3D12_DEFAULT_SAMPLE_MASK,
      .RasterizerState = CD3DX12_RASTERIZER_DESC(D3D12_DEFAULT),
      .DepthStencilState = CD3DX12_DEPTH_STENCIL_DESC(D3D12_DEFAULT),
      .PrimitiveTopologyType = D3D12_PRIMITIVE_TOPOLOGY_TYPE_TRIANGLE,
      .NumRenderTargets = recipe.colour_format == DXGI_FORMAT_UNKNOWN ? 0u : 1u,
      .RTVFormats = {recipe.colour_format},
      .DSVFormat = recipe.uses_depth ? kDepthFormat : DXGI_FORMAT_UNKNOWN,
      .SampleDesc = {.Count = 1}};
  if (recipe.reads_vertices) desc.InputLayout = {kVertex.data(), kVertex.size()};
  desc.RasterizerState.CullMode =
      recipe.reads_vertices ? D3D12_CULL_MODE_BACK : D3D12_CULL_MODE_NONE;
  desc.DepthStencilState.DepthEnable = recipe.uses_depth;
  desc.DepthStencilState.DepthFunc = D3D12_COMPARISON_FUNC_LESS_EQUAL;
  if (recipe.blends) {
    D3D12_RENDER_TARGET_BLEND_DESC& blend = desc.BlendState.RenderTarget[0];
    blend.BlendEnable = TRUE;
    blend.DestBlend = blend.DestBlendAlpha = D3D12_BLEND_INV_SRC_ALPHA;
  }
  return desc;
}

}  // namespace

Pipelines::Pipelines(Device& device, ShaderFolder folder)
    : device_(device),
      folder_(std::move(folder)),
      draw_root_(make_draw_root(device)),
      compute_root_(make_compute_root(device)) {}

const Pipeline& Pipelines::add(PipelineRecipe recipe) {
  ComPtr<ID3D12PipelineState> state = make(recipe, ShaderFolder({}));
  return pipelines_.emplace_back(std::move(recipe), std::move(state));
}

void Pipelines::reload_changed() {
  for (auto& [recipe, state, files_seen] : pipelines_) {
    const std::array files{folder_.version(recipe.vs), folder_.version(recipe.ps),
                           folder_.version(recipe.cs)};
    if (std::exchange(files_seen, files) == files) continue;
    try {
      device_.retire(std::exchange(state, make(recipe, folder_)));
      std::fprintf(stderr, "particles: reloaded the pipeline '%s'\n", recipe.name.c_str());
    } catch (const std::runtime_error& error) {
      std::fprintf(stderr, "particles: kept the old pipeline '%s': %s\n", recipe.name.c_str(),
                   error.what());
    }
    std::fflush(stderr);
  }
}

void Pipelines::bind_root_signatures(CommandList& list) const {
  list.SetGraphicsRootSignature(draw_root_.Get());
  list.SetComputeRootSignature(compute_root_.Get());
}

ComPtr<ID3D12PipelineState> Pipelines::make(const PipelineRecipe& recipe,
                                            const ShaderFolder& folder) const {
  const auto vs = folder.bytecode(recipe.vs), ps = folder.bytecode(recipe.ps),
             cs = folder.bytecode(recipe.cs);
  const std::string action = "create the pipeline '" + recipe.name + "' from its shaders";
  ComPtr<ID3D12PipelineState> state;
  if (cs.empty()) {
    D3D12_GRAPHICS_PIPELINE_STATE_DESC desc = fixed_function_state(recipe);
    desc.pRootSignature = draw_root_.Get();
    desc.VS = {vs.data(), vs.size()};
    desc.PS = {ps.data(), ps.size()};
    check(device_->CreateGraphicsPipelineState(&desc, IID_PPV_ARGS(&state)), action);
  } else {
    const D3D12_COMPUTE_PIPELINE_STATE_DESC desc{compute_root_.Get(), {cs.data(), cs.size()}};
    check(device_->CreateComputePipelineState(&desc, IID_PPV_ARGS(&state)), action);
  }
  set_name(state.Get(), recipe.name);
  return state;
}

}  // namespace particles
