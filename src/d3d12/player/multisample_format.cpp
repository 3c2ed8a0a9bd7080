#include "d3d12/player/multisample_format.h"

#include <bit>
#include <limits>

#include "base/error.h"
#include "format/byte_stream.h"
#include "format/texel_format.h"

namespace fp {
namespace {

constexpr SampleChannels in_order(uint32_t r, uint32_t g = 0, uint32_t b = 0, uint32_t a = 0) {
  return {{r, g, b, a}, {0, g ? r : 0, b ? r + g : 0, a ? r + g + b : 0}};
}

constexpr SampleChannels blue_first(uint32_t r, uint32_t g, uint32_t b, uint32_t a) {
  return {{r, g, b, a}, {b + g, b, 0, a ? r + g + b : 0}};
}

TwinFormat colour(DXGI_FORMAT format, SampleChannels channels,
                  SampleEncoding encoding = SampleEncoding::Integer) {
  return {SampleAspect::Colour, encoding, format, format, format, channels};
}

// A family with no integer member. Its channels are narrow enough to pass through floats unharmed.
TwinFormat unorm(DXGI_FORMAT format, SampleChannels channels) {
  return colour(format, channels, SampleEncoding::Unorm);
}

TwinFormat colour_twin(CopyQuirks quirks, DXGI_FORMAT format) {
  const TwinFormat byte = colour(DXGI_FORMAT_R8_UINT, in_order(8));
  const TwinFormat word = colour(DXGI_FORMAT_R32_UINT, in_order(32));
  switch (typeless_format(format)) {
    case DXGI_FORMAT_R32G32B32A32_TYPELESS:
      return colour(DXGI_FORMAT_R32G32B32A32_UINT, in_order(32, 32, 32, 32));
    case DXGI_FORMAT_R32G32B32_TYPELESS:
      return colour(DXGI_FORMAT_R32G32B32_UINT, in_order(32, 32, 32));
    case DXGI_FORMAT_R16G16B16A16_TYPELESS:
      return colour(DXGI_FORMAT_R16G16B16A16_UINT, in_order(16, 16, 16, 16));
    case DXGI_FORMAT_R32G32_TYPELESS: return colour(DXGI_FORMAT_R32G32_UINT, in_order(32, 32));
    case DXGI_FORMAT_R10G10B10A2_TYPELESS:
      return colour(DXGI_FORMAT_R10G10B10A2_UINT, in_order(10, 10, 10, 2));
    case DXGI_FORMAT_R8G8B8A8_TYPELESS:
      return colour(DXGI_FORMAT_R8G8B8A8_UINT, in_order(8, 8, 8, 8));
    case DXGI_FORMAT_R16G16_TYPELESS: return colour(DXGI_FORMAT_R16G16_UINT, in_order(16, 16));
    case DXGI_FORMAT_R32_TYPELESS:
    case DXGI_FORMAT_R9G9B9E5_SHAREDEXP: return word;
    case DXGI_FORMAT_R8G8_TYPELESS: return colour(DXGI_FORMAT_R8G8_UINT, in_order(8, 8));
    case DXGI_FORMAT_R16_TYPELESS: return colour(DXGI_FORMAT_R16_UINT, in_order(16));
    case DXGI_FORMAT_R8_TYPELESS: return byte;
    case DXGI_FORMAT_B8G8R8A8_TYPELESS:
      return unorm(DXGI_FORMAT_B8G8R8A8_UNORM, blue_first(8, 8, 8, 8));
    case DXGI_FORMAT_B5G6R5_UNORM: return unorm(format, blue_first(5, 6, 5, 0));
    case DXGI_FORMAT_B5G5R5A1_UNORM: return unorm(format, blue_first(5, 5, 5, 1));
    case DXGI_FORMAT_B4G4R4A4_UNORM: return unorm(format, blue_first(4, 4, 4, 4));
    case DXGI_FORMAT_A8_UNORM: return quirks.libvkd3d ? byte : unorm(format, in_order(0, 0, 0, 8));
    case DXGI_FORMAT_B8G8R8X8_TYPELESS:
      return quirks.libvkd3d ? word : unorm(DXGI_FORMAT_B8G8R8X8_UNORM, blue_first(8, 8, 8, 8));
    case DXGI_FORMAT_R11G11B10_FLOAT:
      return quirks.libvkd3d ? word
                             : colour(format, in_order(11, 11, 10), SampleEncoding::SmallFloat);
    default:
      runtime_failed("no way is known to copy the samples of a {} texture", format_name(format));
  }
}

struct DepthFamily {
  DXGI_FORMAT typeless;
  DXGI_FORMAT target_view;
  DXGI_FORMAT depth_view;
  DXGI_FORMAT stencil_view;
  SampleEncoding encoding;
  uint32_t width;
};

constexpr DepthFamily kDepthFamilies[] = {
    {DXGI_FORMAT_R16_TYPELESS, DXGI_FORMAT_D16_UNORM, DXGI_FORMAT_R16_UNORM, DXGI_FORMAT_UNKNOWN,
     SampleEncoding::Unorm, 16},
    {DXGI_FORMAT_R32_TYPELESS, DXGI_FORMAT_D32_FLOAT, DXGI_FORMAT_R32_FLOAT, DXGI_FORMAT_UNKNOWN,
     SampleEncoding::Float, 32},
    {DXGI_FORMAT_R24G8_TYPELESS, DXGI_FORMAT_D24_UNORM_S8_UINT, DXGI_FORMAT_R24_UNORM_X8_TYPELESS,
     DXGI_FORMAT_X24_TYPELESS_G8_UINT, SampleEncoding::Unorm24, 24},
    {DXGI_FORMAT_R32G8X24_TYPELESS, DXGI_FORMAT_D32_FLOAT_S8X24_UINT,
     DXGI_FORMAT_R32_FLOAT_X8X24_TYPELESS, DXGI_FORMAT_X32_TYPELESS_G8X24_UINT,
     SampleEncoding::Float, 32},
};

// SV_Depth is clamped to the viewport's range, and may lose a denormal or the sign of zero.
bool is_plain_depth(uint32_t bits) {
  return bits == 0 || (bits >= std::bit_cast<uint32_t>(std::numeric_limits<float>::min()) &&
                       bits <= std::bit_cast<uint32_t>(1.0F));
}

bool has_small_nan(const SampleChannels& channels, uint32_t texel) {
  constexpr uint32_t kExponentBits = 5;
  for (size_t channel = 0; channel < 3; ++channel) {
    const uint32_t width = channels.widths[channel];
    const uint32_t infinity = ((1U << kExponentBits) - 1) << (width - kExponentBits);
    if (((texel >> channels.shifts[channel]) & ((1U << width) - 1)) > infinity) return true;
  }
  return false;
}

}  // namespace

TwinFormat twin_format(CopyQuirks quirks, const D3D12_RESOURCE_DESC& desc, uint32_t plane) {
  if (desc.Flags & D3D12_RESOURCE_FLAG_ALLOW_DEPTH_STENCIL) {
    for (const DepthFamily& family : kDepthFamilies) {
      if (family.typeless != typeless_format(desc.Format)) continue;
      if (plane == 0) {
        return {SampleAspect::Depth, family.encoding,    family.typeless,
                family.depth_view,   family.target_view, in_order(family.width)};
      }
      return {SampleAspect::Stencil, SampleEncoding::Integer, family.typeless,
              family.stencil_view,   family.target_view,      in_order(0, 8)};
    }
  }
  return colour_twin(quirks, desc.Format);
}

void check_drawable(const TwinFormat& format, ByteView texels) {
  const bool depth = format.encoding == SampleEncoding::Float;
  if (!depth && format.encoding != SampleEncoding::SmallFloat) return;
  for (ByteReader in(texels); !in.done();) {
    const auto texel = in.get<uint32_t>();
    if (depth ? is_plain_depth(texel) : !has_small_nan(format.channels, texel)) continue;
    runtime_failed(
        "a multisampled {} texture can only be filled by drawing, which may not keep the value "
        "{:#010x}",
        format_name(format.target_view), texel);
  }
}

}  // namespace fp
