// Decodes an image block by block. A format that is not compressed has blocks of one texel.
#pragma once

#include <algorithm>
#include <string_view>

#include "format/texel_decode.h"
#include "format/texel_format.h"

namespace fp {

// Row by row, each as long as the block is wide.
using TexelBlock = std::array<Texel, 16>;

// The bytes that an image of this size takes, with rows tightly packed.
uint64_t image_bytes(const PlaneLayout& layout, uint64_t width, uint64_t height);

class BlockDecoder {
 public:
  // As TexelDecoder::of, and BC1 to BC7 too. Their typeless formats are read as unsigned.
  static std::optional<BlockDecoder> of(DXGI_FORMAT format);

  ChannelType type() const { return type_; }
  const PlaneLayout& layout() const { return layout_; }
  bool is_integer() const { return type_ == ChannelType::Uint || type_ == ChannelType::Sint; }
  std::string_view channels() const { return channels_; }  // As "RGB" or "A".

  // `bytes` starts with a whole block.
  void decode(ByteView bytes, TexelBlock& into) const;

  // Calls visit(x, y, texel) for each texel of an image of image_bytes() bytes.
  template <class Visit>
  void for_each_texel(ByteView image, size_t width, size_t height, Visit visit) const {
    TexelBlock block{};
    for (size_t top = 0; top < height; top += layout_.block_height) {
      for (size_t left = 0; left < width; left += layout_.block_width) {
        decode(image, block);
        image = image.subspan(layout_.block_bytes);
        for (size_t y = top; y < std::min(top + layout_.block_height, height); ++y) {
          for (size_t x = left; x < std::min(left + layout_.block_width, width); ++x) {
            visit(x, y, block[(y - top) * layout_.block_width + x - left]);
          }
        }
      }
    }
  }

 private:
  std::optional<TexelDecoder> texel_;  // Of a plain format, or of what BC6H and BC7 expand to.
  PlaneLayout layout_;
  DXGI_FORMAT family_ = DXGI_FORMAT_UNKNOWN;
  ChannelType type_ = ChannelType::Unorm;
  std::string_view channels_;
};

// Where a letter of "RGBA" is in a Texel.
constexpr size_t channel_index(char letter) { return std::string_view("RGBA").find(letter); }

}  // namespace fp
