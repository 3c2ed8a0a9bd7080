// Which formats let a shader reach every bit of a plane of a multisampled texture.
#pragma once

#include <array>

#include "base/bytes.h"
#include "base/hash.h"
#include "d3d12/api/direct3d.h"
#include "d3d12/player/copy_quirks.h"

namespace fp {

// How a channel's bits relate to the value that a shader sees. multisample.hlsl has the numbers.
enum class SampleEncoding : uint32_t { Integer, Unorm, SmallFloat, Float, Unorm24 };

// Red, green, blue and alpha, in bits from the start of a texel. An absent channel has no width.
struct SampleChannels {
  std::array<uint32_t, 4> widths{};
  std::array<uint32_t, 4> shifts{};
};

enum class SampleAspect { Colour, Depth, Stencil };

struct TwinFormat {
  SampleAspect aspect = SampleAspect::Colour;
  SampleEncoding encoding = SampleEncoding::Integer;
  DXGI_FORMAT resource = DXGI_FORMAT_UNKNOWN;
  DXGI_FORMAT shader_view = DXGI_FORMAT_UNKNOWN;
  DXGI_FORMAT target_view = DXGI_FORMAT_UNKNOWN;
  SampleChannels channels;
};

// Throws an Error for a format that cannot be multisampled.
TwinFormat twin_format(CopyQuirks quirks, const D3D12_RESOURCE_DESC& desc, uint32_t plane);

// Throws an Error if a draw might change one of these values on its way into the twin.
void check_drawable(const TwinFormat& format, ByteView texels);

}  // namespace fp
