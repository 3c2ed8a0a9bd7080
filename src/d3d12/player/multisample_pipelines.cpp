#include "d3d12/player/multisample_pipelines.h"

#include "shaders/multisample.h"

namespace fp {
namespace {

consteval uint32_t tag(const char (&name)[5]) {
  return name[0] | name[1] << 8 | name[2] << 16 | name[3] << 24;
}

// Written out because the player cannot link a serializer. tests/transfers compares it with what
// D3D12SerializeRootSignature makes, and prints the checksum that belongs here.
// clang-format off
constexpr uint32_t kRootSignature[] = {
    // The container: checksum, version, size, and one part with its offset, tag and size.
    tag("DXBC"), 0xab927c32, 0xe4e656ba, 0x03e212fc, 0x013aefaa, 1, 172, 1, 36, tag("RTS0"), 128,
    // Version, the count and offset of parameters and of static samplers, and flags.
    D3D_ROOT_SIGNATURE_VERSION_1_0, 4, 24, 0, 128, D3D12_ROOT_SIGNATURE_FLAG_NONE,
    // Each SampleParameter, with the offset of its line below.
    D3D12_ROOT_PARAMETER_TYPE_32BIT_CONSTANTS, D3D12_SHADER_VISIBILITY_ALL, 72,
    D3D12_ROOT_PARAMETER_TYPE_DESCRIPTOR_TABLE, D3D12_SHADER_VISIBILITY_ALL, 84,
    D3D12_ROOT_PARAMETER_TYPE_SRV, D3D12_SHADER_VISIBILITY_ALL, 112,
    D3D12_ROOT_PARAMETER_TYPE_UAV, D3D12_SHADER_VISIBILITY_ALL, 120,
    0, 0, kSampleConstantCount,                          // b0
    1, 92, D3D12_DESCRIPTOR_RANGE_TYPE_SRV, 1, 0, 0, 0,  // One range, of t0.
    1, 0,                                                // t1
    0, 0,                                                // u0
};
// clang-format on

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

ByteView sample_root_signature() { return view_bytes(kRootSignature, sizeof kRootSignature); }

ID3D12PipelineState* SamplePipelines::get(const SamplePipeline& wanted) {
  const std::scoped_lock lock(mutex_);
  Owned<ID3D12PipelineState>& pipeline = pipelines_[wanted];
  if (pipeline) return pipeline.get();

  ID3D12Device* const device = gpu_.device();
  if (!root_signature_) {
    root_signature_ = gpu_.make<ID3D12RootSignature>(
        "making the root signature for multisampled copies", [&](const IID& iid, void** out) {
          return device->CreateRootSignature(0, kRootSignature, sizeof kRootSignature, iid, out);
        });
  }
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
