#include "vulkan/soft/codecs.h"

#include <map>

#include "base/text.h"

namespace fp::vk::soft {
namespace {

// Reads through the codec of a format that has a fourth channel, or has integers.
struct BorrowedCodec : cpu::Codec {
  const cpu::Codec* lender = nullptr;
};

cpu::U4 read_borrowed(const cpu::Codec& codec, const uint8_t* texel) {
  const cpu::Codec& lender = *static_cast<const BorrowedCodec&>(codec).lender;
  std::array<uint8_t, cpu::kLargestTexel> padded{};
  std::copy_n(texel, codec.bytes, padded.begin());
  cpu::U4 channels = lender.read(padded.data());
  for (int channel = 0; channel < 4 && codec.type != lender.type; ++channel) {
    const uint32_t whole = channels[channel];
    channels[channel] = std::bit_cast<uint32_t>(
        lender.type == ChannelType::Sint ? static_cast<float>(static_cast<int32_t>(whole))
                                         : static_cast<float>(whole));
  }
  if (!cpu::has_lane(codec.channels, kAlpha)) channels[kAlpha] = codec.one();
  return channels;
}

std::optional<BorrowedCodec> borrow_codec(const api::FormatFacts& facts) {
  std::string name = facts.name;
  const auto replace = [&](std::string_view old, std::string_view with) {
    const size_t found = name.find(old);
    if (found != std::string::npos) name.replace(found, old.size(), with);
    return found != std::string::npos;
  };
  const bool is_scaled = replace("SCALED", "INT");
  const bool lacks_alpha = replace("R8G8B8_", "R8G8B8A8_") || replace("B8G8R8_", "B8G8R8A8_") ||
                           replace("R16G16B16_", "R16G16B16A16_");
  const auto all = api::all_formats();
  const auto lending =
      std::ranges::find_if(all, [&](const api::FormatFacts& each) { return each.name == name; });
  const cpu::Codec* const lender =
      lending != all.end() && (is_scaled || lacks_alpha) ? codec_of(lending->format) : nullptr;
  if (!lender) return std::nullopt;
  BorrowedCodec made{*lender, lender};
  made.bytes = facts.block_bytes;
  made.reader = read_borrowed;
  if (is_scaled) made.type = ChannelType::Float;
  if (lacks_alpha) made.channels &= ~(1U << kAlpha);
  if (!cpu::has_lane(made.channels, kAlpha)) made.absent[kAlpha] = made.one();
  return made;
}

}  // namespace

const cpu::Codec* codec_of(VkFormat format, uint32_t plane) {
  const api::FormatFacts& facts = facts_of(format);
  if (facts.planes > 0 || facts.block_bytes == 0) return nullptr;
  if (aspect_of(format, plane) == VK_IMAGE_ASPECT_STENCIL_BIT)
    return cpu::Codec::of(DXGI_FORMAT_R8_UINT);
  if (facts.depth_bits > 0)
    return cpu::Codec::of(facts.depth_bits == 16   ? DXGI_FORMAT_R16_UNORM
                          : facts.depth_bits == 24 ? DXGI_FORMAT_R24_UNORM_X8_TYPELESS
                                                   : DXGI_FORMAT_R32_FLOAT);
  if (hides_alpha(format))
    return cpu::Codec::of(format == VK_FORMAT_BC1_RGB_SRGB_BLOCK ? DXGI_FORMAT_BC1_UNORM_SRGB
                                                                 : DXGI_FORMAT_BC1_UNORM);
  const cpu::Codec* const twin = cpu::Codec::of(twin_of(format));
  return twin && twin->bytes == facts.block_bytes ? twin : nullptr;
}

const cpu::Codec* vertex_codec_of(VkFormat format) {
  if (const cpu::Codec* own = codec_of(format)) return own->is_compressed() ? nullptr : own;
  static const auto borrowed = [] {
    std::map<VkFormat, BorrowedCodec> all;
    for (const api::FormatFacts& each : api::all_formats()) {
      if (const std::optional<BorrowedCodec> made = borrow_codec(each))
        all.emplace(each.format, *made);
    }
    return all;
  }();
  const auto found = borrowed.find(format);
  return found == borrowed.end() ? nullptr : &found->second;
}

std::string format_lack(VkFormat format) {
  return text("the CPU lacks the format {}", facts_of(format).name);
}

}  // namespace fp::vk::soft
