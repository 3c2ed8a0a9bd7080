// The root signature of game.hlsl, and its pipelines for each format of target.
#pragma once

#include <array>

#include "game/gpu.h"

namespace fp::bench {

enum RootParameter : UINT { kTint, kObject, kLayers, kEarlierTarget };

constexpr uint32_t kLayerCount = 8;
constexpr std::array kTargetFormats = {DXGI_FORMAT_R8G8B8A8_UNORM, DXGI_FORMAT_R16G16B16A16_FLOAT};
constexpr DXGI_FORMAT kDepthFormat = DXGI_FORMAT_D32_FLOAT;

struct Pipelines {
  explicit Pipelines(ID3D12Device* device);

  static constexpr uint32_t kMaterials = 4;
  Com<ID3D12RootSignature> signature;
  Com<ID3D12PipelineState> states[kTargetFormats.size()][kMaterials];
};

}  // namespace fp::bench
