// The pipelines of multisample.hlsl, each made when first needed.
#pragma once

#include <map>
#include <mutex>

#include "d3d12/player/multisample_format.h"
#include "d3d12/player/own_root_signature.h"

namespace fp {

// The constant buffer of multisample.hlsl.
struct SampleConstants {
  SampleChannels channels;
  SampleEncoding encoding = SampleEncoding::Integer;
  uint32_t texel_bytes = 0;
  uint32_t row_pitch = 0;
  uint32_t width = 0;
  uint32_t sample = 0;
  int32_t argument = 0;
};

static_assert(sizeof(SampleConstants) == kOwnConstantCount * sizeof(uint32_t));

constexpr uint32_t kPackGroupSize = 64;

enum class SampleJob {
  PackIntegers,
  PackFloats,
  DrawIntegers,
  DrawFloats,
  DrawDepth,
  DrawStencilBit,
  EstimateDepth24,
  ConfirmDepth24,
};

struct SamplePipeline {
  SampleJob job;
  DXGI_FORMAT target = DXGI_FORMAT_UNKNOWN;
  uint32_t samples = 0;
  uint32_t quality = 0;
  int32_t stencil_bit = 0;

  auto operator<=>(const SamplePipeline&) const = default;
};

// Safe on any thread. What it returns lives as long as it does.
class SamplePipelines {
 public:
  explicit SamplePipelines(const Gpu& gpu) : gpu_(gpu) {}

  ID3D12PipelineState* get(const SamplePipeline& wanted);
  // Null until a pipeline has been made.
  ID3D12RootSignature* root_signature() const { return root_signature_.get(); }

 private:
  Gpu gpu_;
  std::mutex mutex_;
  Owned<ID3D12RootSignature> root_signature_;
  std::map<SamplePipeline, Owned<ID3D12PipelineState>> pipelines_;
};

}  // namespace fp
