#include "d3d12/replay/claims.h"

#include "base/text.h"
#include "d3d12/interpret/feedback.h"
#include "d3d12/shader/container.h"
#include "format/texel_format.h"

// Zeroes, where the runtime does not know the question.
#define FP_OPTIONS(name) ask<D3D12_FEATURE_DATA_D3D12_##name>(device, D3D12_FEATURE_D3D12_##name)

namespace fp {
namespace {

template <class Data>
Data ask(ID3D12Device* device, D3D12_FEATURE feature, Data data = {}) {
  return SUCCEEDED(device->CheckFeatureSupport(feature, &data, sizeof data)) ? data : Data{};
}

// A model is its two numbers as hexadecimal digits. A runtime refuses to be asked about one that
// it has not heard of.
bool claims_model(ID3D12Device* device, uint32_t model) {
  if (model <= D3D_SHADER_MODEL_5_1) return true;
  const D3D12_FEATURE_DATA_SHADER_MODEL wanted{static_cast<D3D_SHADER_MODEL>(model)};
  return ask(device, D3D12_FEATURE_SHADER_MODEL, wanted).HighestShaderModel >= model;
}

struct ShaderFeature {
  uint32_t bit;  // Of the container's part SFI0.
  const char* name;
  bool claimed;
};

std::vector<ShaderFeature> shader_features(ID3D12Device* device) {
  const auto options = FP_OPTIONS(OPTIONS);
  const auto options1 = FP_OPTIONS(OPTIONS1);
  const auto options3 = FP_OPTIONS(OPTIONS3);
  return {
      {0, "doubles in shaders", options.DoublePrecisionFloatShaderOps != 0},
      {9, "a stencil reference from the pixel shader", options.PSSpecifiedStencilRefSupported != 0},
      {11, "typed UAV loads of more formats", options.TypedUAVLoadAdditionalFormats != 0},
      {12, "rasterizer-ordered views", options.ROVsSupported != 0},
      {14, "wave operations", options1.WaveOps != 0},
      {15, "64-bit integers in shaders", options1.Int64ShaderOps != 0},
      {16, "view instancing", options3.ViewInstancingTier != 0},
      {17, "barycentrics", options3.BarycentricsSupported != 0},
      {18, "16-bit types in shaders", FP_OPTIONS(OPTIONS4).Native16BitShaderOpsSupported != 0},
      {19, "variable-rate shading", FP_OPTIONS(OPTIONS6).VariableShadingRateTier != 0},
      {20, "ray tracing tier 1.1",
       FP_OPTIONS(OPTIONS5).RaytracingTier >= D3D12_RAYTRACING_TIER_1_1},
      {21, "sampler feedback", FP_OPTIONS(OPTIONS7).SamplerFeedbackTier != 0},
      {25, "resource binding tier 3", options.ResourceBindingTier >= D3D12_RESOURCE_BINDING_TIER_3},
  };
}

uint32_t first_word(std::optional<ByteView> part) {
  uint32_t word = 0;
  if (part && part->size() >= sizeof word) std::memcpy(&word, part->data(), sizeof word);
  return word;
}

}  // namespace

std::vector<std::string> unclaimed_for_shader(ID3D12Device* device, ByteView bytecode,
                                              std::string_view stage) {
  const Container container(bytecode);
  std::vector<std::string> unclaimed;
  if (const uint32_t model = first_word(container.part("DXIL")) & 0xff;
      !claims_model(device, model))
    unclaimed.push_back(text("shader model {}.{}", model >> 4, model & 0xf));
  if ((stage == "ms" || stage == "as") && FP_OPTIONS(OPTIONS7).MeshShaderTier == 0)
    unclaimed.emplace_back("mesh shaders");
  if (const uint32_t needed = first_word(container.part("SFI0"))) {
    for (const auto& [bit, name, claimed] : shader_features(device)) {
      if ((needed >> bit & 1) && !claimed) unclaimed.emplace_back(name);
    }
  }
  return unclaimed;
}

std::vector<std::string> unclaimed_for_state_object(ID3D12Device* device,
                                                    const D3D12_STATE_OBJECT_DESC& desc) {
  std::vector<std::string> unclaimed;
  if (desc.Type == D3D12_STATE_OBJECT_TYPE_RAYTRACING_PIPELINE &&
      !FP_OPTIONS(OPTIONS5).RaytracingTier)
    unclaimed.emplace_back("ray tracing");
  if (std::ranges::contains(std::span(desc.pSubobjects, desc.NumSubobjects),
                            D3D12_STATE_SUBOBJECT_TYPE_WORK_GRAPH, &D3D12_STATE_SUBOBJECT::Type) &&
      !FP_OPTIONS(OPTIONS21).WorkGraphsTier) {
    unclaimed.emplace_back("work graphs");
  }
  return unclaimed;
}

bool claims_samples(ID3D12Device* device, DXGI_FORMAT format, uint32_t samples) {
  const D3D12_FEATURE_DATA_MULTISAMPLE_QUALITY_LEVELS wanted{format, samples};
  return samples <= 1 ||
         ask(device, D3D12_FEATURE_MULTISAMPLE_QUALITY_LEVELS, wanted).NumQualityLevels > 0;
}

std::vector<std::string> unclaimed_for_resource(ID3D12Device* device, const ResourceInfo& info) {
  const D3D12_RESOURCE_DESC& desc = info.desc;
  std::vector<std::string> unclaimed;
  if (info.reserved) {
    const auto tier = FP_OPTIONS(OPTIONS).TiledResourcesTier;
    if (tier == D3D12_TILED_RESOURCES_TIER_NOT_SUPPORTED) {
      unclaimed.emplace_back("tiled resources");
    } else if (desc.Dimension == D3D12_RESOURCE_DIMENSION_TEXTURE3D &&
               tier < D3D12_TILED_RESOURCES_TIER_3) {
      unclaimed.emplace_back("tiled resources tier 3");
    }
  }
  if (desc.Dimension == D3D12_RESOURCE_DIMENSION_BUFFER) return unclaimed;
  if (!info.castable_formats.empty() && !FP_OPTIONS(OPTIONS12).RelaxedFormatCastingSupported)
    unclaimed.emplace_back("castable formats");

  const std::string_view format = format_name(desc.Format);
  const auto support =
      ask(device, D3D12_FEATURE_FORMAT_SUPPORT, D3D12_FEATURE_DATA_FORMAT_SUPPORT{desc.Format})
          .Support1;
  const auto shape =
      desc.Dimension == D3D12_RESOURCE_DIMENSION_TEXTURE1D   ? D3D12_FORMAT_SUPPORT1_TEXTURE1D
      : desc.Dimension == D3D12_RESOURCE_DIMENSION_TEXTURE2D ? D3D12_FORMAT_SUPPORT1_TEXTURE2D
                                                             : D3D12_FORMAT_SUPPORT1_TEXTURE3D;
  if (!(support & shape)) {
    unclaimed.push_back(
        text("{}D textures of {}", desc.Dimension - D3D12_RESOURCE_DIMENSION_BUFFER, format));
    return unclaimed;
  }
  // A feedback map allows unordered access, but has no typed view.
  if (is_feedback_map(desc)) return unclaimed;
  if (!claims_samples(device, desc.Format, desc.SampleDesc.Count))
    unclaimed.push_back(text("{} with {} samples", format, desc.SampleDesc.Count));
  const auto need = [&](D3D12_RESOURCE_FLAGS flag, D3D12_FORMAT_SUPPORT1 bit, const char* use) {
    if ((desc.Flags & flag) && !(support & bit)) unclaimed.push_back(text("{} as {}", format, use));
  };
  need(D3D12_RESOURCE_FLAG_ALLOW_RENDER_TARGET, D3D12_FORMAT_SUPPORT1_RENDER_TARGET,
       "a render target");
  need(D3D12_RESOURCE_FLAG_ALLOW_DEPTH_STENCIL, D3D12_FORMAT_SUPPORT1_DEPTH_STENCIL,
       "a depth target");
  need(D3D12_RESOURCE_FLAG_ALLOW_UNORDERED_ACCESS,
       D3D12_FORMAT_SUPPORT1_TYPED_UNORDERED_ACCESS_VIEW, "a UAV");
  return unclaimed;
}

}  // namespace fp
