#include "format/byte_stream.h"
#include "inspect/image_files.h"
#include "inspect/texel_image.h"

namespace fp {
namespace {

// From "OpenEXR File Layout".
constexpr uint32_t kMagic = 20000630;
constexpr uint32_t kSinglePartScanLines = 2;
constexpr uint8_t kNoCompression = 0;
constexpr uint8_t kIncreasingY = 0;
enum class PixelType : uint32_t { Uint = 0, Float = 2 };

void put_name(ByteWriter& out, std::string_view name) {
  out.put_bytes(view_bytes(name.data(), name.size()));
  out.put('\0');
}

template <class... Values>
void put_attribute(ByteWriter& out, std::string_view name, std::string_view type,
                   Values... values) {
  put_name(out, name);
  put_name(out, type);
  out.put(uint32_t{(sizeof values + ...)});
  (out.put(values), ...);
}

void put_header(ByteWriter& out, std::string_view channels, PixelType type, uint32_t width,
                uint32_t height) {
  ByteWriter list;
  for (const char& letter : channels) {
    put_name(list, {&letter, 1});
    list.put(type);
    for (const uint32_t flags_then_sampling : {0, 1, 1}) list.put(flags_then_sampling);
  }
  list.put('\0');

  out.put(kMagic);
  out.put(kSinglePartScanLines);
  put_name(out, "channels");
  put_name(out, "chlist");
  out.put(static_cast<uint32_t>(list.size()));
  out.put_bytes(list.view());
  put_attribute(out, "compression", "compression", kNoCompression);
  put_attribute(out, "dataWindow", "box2i", 0, 0, width - 1, height - 1);
  put_attribute(out, "displayWindow", "box2i", 0, 0, width - 1, height - 1);
  put_attribute(out, "lineOrder", "lineOrder", kIncreasingY);
  put_attribute(out, "pixelAspectRatio", "float", 1.0F);
  put_attribute(out, "screenWindowCenter", "v2f", 0.0F, 0.0F);
  put_attribute(out, "screenWindowWidth", "float", 1.0F);
  out.put('\0');
}

}  // namespace

Bytes encode_exr(const CheckpointInfo& checkpoint, ByteView sample) {
  const SampleTexels texels(checkpoint, sample);
  const bool integer = texels.decoder().is_integer();
  std::string channels(texels.decoder().channels());
  std::ranges::sort(channels);
  const size_t width = checkpoint.width;
  const size_t height = checkpoint.height * checkpoint.depth;

  // A line is its number, its size, and then all of each channel in turn.
  constexpr size_t kLead = 2;
  const size_t line_words = kLead + channels.size() * width;
  ByteWriter head;
  put_header(head, channels, integer ? PixelType::Uint : PixelType::Float, width, height);
  const size_t lines_start = head.size() + height * sizeof(uint64_t);
  const auto place = [&](size_t y, size_t word) {
    return lines_start + (y * line_words + word) * sizeof(uint32_t);
  };
  for (size_t y = 0; y < height; ++y) head.put<uint64_t>(place(y, 0));

  Bytes file = head.copy();
  file.resize(place(height, 0));
  const auto set = [&](size_t y, size_t word, uint32_t value) {
    std::memcpy(&file[place(y, word)], &value, sizeof value);
  };
  for (size_t y = 0; y < height; ++y) {
    set(y, 0, y);
    set(y, 1, (line_words - kLead) * sizeof(uint32_t));
  }
  texels.for_all([&](size_t x, size_t y, const Texel& texel) {
    for (size_t i = 0; i < channels.size(); ++i) {
      set(y, kLead + i * width + x, channel_word(texel[channel_index(channels[i])], integer));
    }
  });
  return file;
}

}  // namespace fp
