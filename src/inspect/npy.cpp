#include "inspect/image_files.h"

#include <cstring>

#include "base/files.h"
#include "base/text.h"
#include "format/byte_stream.h"

namespace fp {

Bytes encode_npy(const CheckpointInfo& checkpoint, ByteView sample) {
  constexpr std::string_view kVersion1("\x93NUMPY\x01\x00", 8);
  constexpr uint64_t kDataAlignment = 64;
  const SampleTexels texels(checkpoint, sample);
  const BlockDecoder& decoder = texels.decoder();
  const std::string_view channels = decoder.channels();
  const char type = !decoder.is_integer() ? 'f' : decoder.type() == ChannelType::Uint ? 'u' : 'i';
  std::string about = text("{{'descr': '<{}4', 'fortran_order': False, 'shape': ({}{}, {}, {})}}",
                           type, checkpoint.depth > 1 ? text("{}, ", checkpoint.depth) : "",
                           checkpoint.height, checkpoint.width, channels.size());
  const size_t lead = kVersion1.size() + sizeof(uint16_t);
  about.resize(align_up(lead + about.size() + 1, kDataAlignment) - lead, ' ');
  about.back() = '\n';

  ByteWriter head;
  head.put_bytes(bytes_of_text(kVersion1));
  head.put(static_cast<uint16_t>(about.size()));
  head.put_bytes(bytes_of_text(about));
  Bytes file = head.copy();
  const size_t texel_bytes = channels.size() * sizeof(uint32_t);
  file.resize(head.size() + checkpoint.depth * checkpoint.height * checkpoint.width * texel_bytes);
  texels.for_all([&](size_t x, size_t y, const Texel& texel) {
    uint8_t* at = &file[head.size() + (y * checkpoint.width + x) * texel_bytes];
    for (const char channel : channels) {
      const uint32_t word = channel_word(texel[channel_index(channel)], decoder.is_integer());
      std::memcpy(at, &word, sizeof word);
      at += sizeof word;
    }
  });
  return file;
}

}  // namespace fp
