// The root signature of game.hlsl or bindless.hlsl, and its pipelines for each format of target.
#pragma once

#include <array>

#include "game/gpu.h"

namespace fp::bench {

// Only bindless.hlsl has the last three.
enum RootParameter : UINT {
  kTint,
  kObject,
  kLayers,
  kEarlierTarget,
  kFirstLayer,
  kLit,
  kNewLights
};

constexpr std::array kTargetFormats = {DXGI_FORMAT_R8G8B8A8_UNORM, DXGI_FORMAT_R16G16B16A16_FLOAT};
constexpr DXGI_FORMAT kDepthFormat = DXGI_FORMAT_D32_FLOAT;

struct Pipelines {
  Pipelines(ID3D12Device* device, bool bindless);

  Com<ID3D12RootSignature> signature;
  Com<ID3D12PipelineState> states[kTargetFormats.size()][kMaterials];
  Com<ID3D12PipelineState> lights;
};

}  // namespace fp::bench
