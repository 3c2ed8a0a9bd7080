#include "d3d12/player/multisample_pipelines.h"

#include "shaders/multisample.h"

namespace fp {
namespace {

template <size_t Size>
D3D12_SHADER_BYTECODE code(const unsigned char (&bytes)[Size]) {
  return {bytes, Size};
}

D3D12_SHADER_BYTECODE shader_of(SampleJob job) {
  switch (job) {
    case SampleJob::PackIntegers: return code(shaders::multisample_pack_integers);
    case SampleJob::PackFloats: return code(shaders::multisample_pack_floats);
    case SampleJob::DrawIntegers: return code(shaders::multisample_draw_integers);
    case SampleJob::DrawFloats: return code(shaders::multisample_draw_floats);
    case SampleJob::DrawDepth: return code(shaders::multisample_draw_depth);
    case SampleJob::DrawStencilBit: return code(shaders::multisample_draw_stencil_bit);
    default: return code(shaders::multisample_guess_depth24);
  }
}

D3D12_DEPTH_STENCIL_DESC depth_stencil_of(const SamplePipeline& wanted) {
  constexpr D3D12_DEPTH_STENCILOP_DESC kReplace{D3D12_STENCIL_OP_KEEP, D3D12_STENCIL_OP_KEEP,
                                                D3D12_STENCIL_OP_REPLACE,
                                                D3D12_COMPARISON_FUNC_ALWAYS};
  const bool draws_depth = wanted.job == SampleJob::DrawDepth;
  const bool confirms = wanted.job == SampleJob::ConfirmDepth24;
  return {.DepthEnable = draws_depth || confirms || wanted.job == SampleJob::EstimateDepth24,
          .DepthWriteMask = draws_depth ? D3D12_DEPTH_WRITE_MASK_ALL : D3D12_DEPTH_WRITE_MASK_ZERO,
          .DepthFunc = confirms ? D3D12_COMPARISON_FUNC_EQUAL : D3D12_COMPARISON_FUNC_ALWAYS,
          .StencilEnable = wanted.job == SampleJob::DrawStencilBit,
          .StencilWriteMask = static_cast<UINT8>(1U << wanted.stencil_bit),
          .FrontFace = kReplace,
          .BackFace = kReplace};
}

D3D12_GRAPHICS_PIPELINE_STATE_DESC drawing_desc(const SamplePipeline& wanted,
                                                ID3D12RootSignature* root_signature) {
  D3D12_GRAPHICS_PIPELINE_STATE_DESC desc{
      .pRootSignature = root_signature,
      .VS = code(shaders::multisample_cover),
      .PS = shader_of(wanted.job),
      .SampleMask = D3D12_DEFAULT_SAMPLE_MASK,
      .RasterizerState = {.FillMode = D3D12_FILL_MODE_SOLID,
                          .CullMode = D3D12_CULL_MODE_NONE,
                          .DepthClipEnable = TRUE,
                          .MultisampleEnable = TRUE},
      .DepthStencilState = depth_stencil_of(wanted),
      .PrimitiveTopologyType = D3D12_PRIMITIVE_TOPOLOGY_TYPE_TRIANGLE,
      .SampleDesc = {wanted.samples, wanted.quality}};
  desc.BlendState.RenderTarget[0].RenderTargetWriteMask = D3D12_COLOR_WRITE_ENABLE_ALL;
  if (wanted.job == SampleJob::DrawIntegers || wanted.job == SampleJob::DrawFloats) {
    desc.NumRenderTargets = 1;
    desc.RTVFormats[0] = wanted.target;
  } else {
    desc.DSVFormat = wanted.target;
  }
  if (wanted.job == SampleJob::EstimateDepth24 || wanted.job == SampleJob::ConfirmDepth24) {
    desc.NumRenderTargets = 1;
    desc.RTVFormats[0] = DXGI_FORMAT_R32_UINT;
  }
  return desc;
}

}  // namespace

ID3D12PipelineState* SamplePipelines::get(const SamplePipeline& wanted) {
  const std::scoped_lock lock(mutex_);
  Owned<ID3D12PipelineState>& pipeline = pipelines_[wanted];
  if (pipeline) return pipeline.get();

  ID3D12Device* const device = gpu_.device();
  if (!root_signature_) root_signature_ = make_own_root_signature(gpu_);
  pipeline = gpu_.make<ID3D12PipelineState>(
      "making a pipeline for multisampled copies", [&](const IID& iid, void** out) {
        if (wanted.job == SampleJob::PackIntegers || wanted.job == SampleJob::PackFloats) {
          const D3D12_COMPUTE_PIPELINE_STATE_DESC desc{root_signature(), shader_of(wanted.job)};
          return device->CreateComputePipelineState(&desc, iid, out);
        }
        const D3D12_GRAPHICS_PIPELINE_STATE_DESC desc = drawing_desc(wanted, root_signature());
        return device->CreateGraphicsPipelineState(&desc, iid, out);
      });
  return pipeline.get();
}

}  // namespace fp
