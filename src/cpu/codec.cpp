#include "cpu/codec.h"

#include <immintrin.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <memory>
#include <mutex>

#include "cpu/scalar_math.h"

namespace fp::cpu {
namespace {

F4 to_floats(U4 whole) { return __builtin_convertvector(std::bit_cast<I4>(whole), F4); }
U4 to_nearest(F4 values) { return std::bit_cast<U4>(_mm_cvtps_epi32(values)); }

const auto kFromSrgb = [] {
  std::array<float, 256> linear{};
  for (size_t step = 0; step < linear.size(); ++step)
    linear[step] = static_cast<float>(srgb_to_linear(static_cast<double>(step) / 255));
  return linear;
}();

// The least linear value that gives each step.
const auto kSrgbEdges = [] {
  std::array<float, 256> edges{};
  for (size_t step = 1; step < edges.size(); ++step)
    edges[step] = static_cast<float>(srgb_to_linear((static_cast<double>(step) - 0.5) / 255));
  return edges;
}();

uint32_t to_srgb(float linear) {
  uint32_t step = 0;
  for (uint32_t half = 128; half > 0; half /= 2)
    step += linear >= kSrgbEdges[step + half] ? half : 0;
  return step;
}

template <class Word>
U4 read_fields(const Codec& codec, const uint8_t* texel) {
  Word word;
  std::memcpy(&word, texel, sizeof word);
  U4 raw;
  for (int i = 0; i < 4; ++i) raw[i] = word >> codec.first_bit[i] & codec.largest[i];
  const U4 sign = codec.largest ^ (codec.largest >> 1);
  switch (codec.type) {
    case ChannelType::Uint: return raw | codec.absent;
    case ChannelType::Sint: return ((raw ^ sign) - sign) | codec.absent;
    case ChannelType::Snorm:
      return as_bits(clamped(to_floats((raw ^ sign) - sign) / codec.scale, -1, 1)) | codec.absent;
    case ChannelType::Srgb:
      return as_bits(F4{kFromSrgb[raw[0]], kFromSrgb[raw[1]], kFromSrgb[raw[2]],
                        static_cast<float>(raw[3]) / 255}) |
             codec.absent;
    case ChannelType::Float: {
      F4 values{};
      for (const uint32_t i : Lanes{codec.channels})
        values[i] =
            codec.bits[i] == 16 ? from_half(raw[i]) : from_small_float(raw[i], codec.bits[i] - 5);
      return as_bits(values) | codec.absent;
    }
    case ChannelType::SharedExponent:
      return as_bits(to_floats(raw) *
                     std::bit_cast<float>(((static_cast<uint32_t>(word) >> 27) + 127 - 24) << 23)) |
             codec.absent;
    case ChannelType::Biased:
      return as_bits((to_floats(raw) - F4{384, 384, 384, 0}) / F4{510, 510, 510, 3});
    default: return as_bits(to_floats(raw) / codec.scale) | codec.absent;
  }
}

// Three fractions of nine bits, and their exponent.
uint32_t with_shared_exponent(F4 values) {
  constexpr float kGreatest = 65408;
  values = clamped(values, 0, kGreatest);
  const float greatest = std::max({values[0], values[1], values[2]});
  int exponent =
      std::max(-16, static_cast<int>(std::bit_cast<uint32_t>(greatest) >> 23) - 127) + 16;
  exponent += std::ldexp(greatest, 24 - exponent) + 0.5F >= 512;
  uint32_t all = static_cast<uint32_t>(exponent) << 27;
  for (int i = 0; i < 3; ++i)
    all |= static_cast<uint32_t>(std::ldexp(values[i], 24 - exponent) + 0.5F) << 9 * i;
  return all;
}

U4 fields_for(const Codec& codec, U4 channels) {
  const F4 values = as_floats(channels);
  switch (codec.type) {
    case ChannelType::Uint: return channels < codec.largest ? channels : codec.largest;
    case ChannelType::Sint: {
      const I4 whole = std::bit_cast<I4>(channels), most = std::bit_cast<I4>(codec.largest >> 1);
      return std::bit_cast<U4>(whole > most ? most : whole < ~most ? ~most : whole);
    }
    case ChannelType::Snorm:
      return to_nearest(clamped(_mm_and_ps(values, _mm_cmpord_ps(values, values)), -1, 1) *
                        codec.scale);
    case ChannelType::Srgb:
      return U4{to_srgb(values[0]), to_srgb(values[1]), to_srgb(values[2]),
                to_nearest(clamped(values, 0, 1) * 255)[3]};
    case ChannelType::Float:
      for (const uint32_t i : Lanes{codec.channels}) {
        channels[i] = codec.bits[i] == 16 ? to_half(channels[i], /*to_nearest=*/false)
                      : values[i] < 0     ? 0
                                      : to_small_float(channels[i] & INT32_MAX, codec.bits[i] - 5,
                                                       /*to_nearest=*/false);
      }
      return channels;
    case ChannelType::Biased:
      return to_nearest(
          _mm_min_ps(clamped(values * F4{510, 510, 510, 3} + F4{384, 384, 384, 0}, 0, 1023),
                     F4{1023, 1023, 1023, 3}));
    default: return to_nearest(clamped(values, 0, 1) * codec.scale);
  }
}

uint64_t joined_fields(const Codec& codec, U4 fields) {
  uint64_t word = 0;
  for (int i = 0; i < 4; ++i) word |= uint64_t{fields[i] & codec.largest[i]} << codec.first_bit[i];
  return word;
}

template <class Word>
void write_fields(const Codec& codec, uint8_t* texel, U4 channels) {
  const auto word = static_cast<Word>(codec.type == ChannelType::SharedExponent
                                          ? with_shared_exponent(as_floats(channels))
                                          : joined_fields(codec, fields_for(codec, channels)));
  std::memcpy(texel, &word, sizeof word);
}

template <size_t kCount>
U4 read_words(const Codec& codec, const uint8_t* texel) {
  U4 channels = codec.absent;
  for (size_t i = 0; i < kCount; ++i) {
    uint32_t word = 0;
    std::memcpy(&word, texel + i * kWord, kWord);
    channels[i] = word;
  }
  return channels;
}

template <size_t kCount>
void write_words(const Codec&, uint8_t* texel, U4 channels) {
  std::memcpy(texel, &channels, kCount * kWord);
}

// The two formats that most images have get code of their own.
U4 read_four_bytes(const Codec&, const uint8_t* texel) {
  const __m128i zero = _mm_setzero_si128();
  return as_bits(F4(_mm_cvtepi32_ps(
                     _mm_unpacklo_epi16(_mm_unpacklo_epi8(_mm_loadu_si32(texel), zero), zero))) /
                 255);
}

void write_four_bytes(const Codec&, uint8_t* texel, U4 channels) {
  const __m128i whole = _mm_cvtps_epi32(clamped(as_floats(channels), 0, 1) * 255),
                shorts = _mm_packs_epi32(whole, whole);
  _mm_storeu_si32(texel, _mm_packus_epi16(shorts, shorts));
}

[[gnu::target("f16c")]] U4 read_four_halves(const Codec&, const uint8_t* texel) {
  return std::bit_cast<U4>(_mm_cvtph_ps(_mm_loadu_si64(texel)));
}

[[gnu::target("f16c")]] void write_four_halves(const Codec&, uint8_t* texel, U4 channels) {
  _mm_storeu_si64(texel, _mm_cvtps_ph(std::bit_cast<__m128>(channels), _MM_FROUND_TO_ZERO));
}

void choose_functions(Codec& codec, DXGI_FORMAT format) {
  const auto use = [&](auto reader, auto writer) {
    std::tie(codec.reader, codec.writer) = std::pair(reader, writer);
  };
  if (format == DXGI_FORMAT_R8G8B8A8_UNORM) return use(read_four_bytes, write_four_bytes);
  if (format == DXGI_FORMAT_R16G16B16A16_FLOAT && __builtin_cpu_supports("f16c"))
    return use(read_four_halves, write_four_halves);
  switch (codec.bits[0] == 32 ? -static_cast<int>(codec.bytes / kWord)
                              : static_cast<int>(codec.bytes)) {
    case -4: return use(read_words<4>, write_words<4>);
    case -3: return use(read_words<3>, write_words<3>);
    case -2: return use(read_words<2>, write_words<2>);
    case -1: return use(read_words<1>, write_words<1>);
    case 1: return use(read_fields<uint8_t>, write_fields<uint8_t>);
    case 2: return use(read_fields<uint16_t>, write_fields<uint16_t>);
    case 4: return use(read_fields<uint32_t>, write_fields<uint32_t>);
    default: return use(read_fields<uint64_t>, write_fields<uint64_t>);
  }
}

std::optional<Codec> make_codec(DXGI_FORMAT format) {
  const std::optional<BlockDecoder> decoder = BlockDecoder::of(format);
  if (!decoder) return std::nullopt;
  Codec codec{.format = format,
              .type = decoder->type(),
              .bytes = decoder->layout().block_bytes,
              .scale = all_of(1)};
  const std::optional<TexelDecoder> plain = TexelDecoder::of(format);
  if (!plain) {
    codec.blocks = decoder;
    codec.channels = (1 << decoder->channels().size()) - 1;
  } else {
    for (const auto [index, first_bit, bits] : plain->channels()) {
      codec.channels |= 1 << index;
      codec.first_bit[index] = first_bit;
      codec.bits[index] = bits;
      codec.largest[index] = first_lanes(bits);
      codec.scale[index] =
          static_cast<float>(codec.largest[index] >> (codec.type == ChannelType::Snorm));
    }
    choose_functions(codec, format);
  }
  if (!has_lane(codec.channels, kAlpha)) codec.absent[kAlpha] = codec.one();
  return codec;
}

}  // namespace

const Codec* Codec::of(DXGI_FORMAT format) {
  static std::mutex mutex;
  static std::map<DXGI_FORMAT, std::optional<Codec>> all;
  const std::scoped_lock lock(mutex);
  const auto [known, is_new] = all.try_emplace(format);
  if (is_new) known->second = make_codec(format);
  return known->second ? &*known->second : nullptr;
}

void Codec::write_some(uint8_t* texel, U4 values, uint32_t mask) const {
  if ((mask & channels) == channels || type == ChannelType::SharedExponent)
    return write(texel, values);
  std::array<uint8_t, kLargestTexel> fresh{}, taken{};
  write(fresh.data(), values);
  write_bits(taken.data(), U4{0, 0, 0, 0} - (U4{mask, mask >> 1, mask >> 2, mask >> 3} & 1));
  for (uint32_t i = 0; i < bytes; ++i) texel[i] = (fresh[i] & taken[i]) | (texel[i] & ~taken[i]);
}

void Codec::write_bits(uint8_t* texel, U4 values) const {
  if (bits[0] == 32) return write(texel, values);
  const uint64_t word = joined_fields(*this, values);
  std::memcpy(texel, &word, bytes);
}

// Each thread keeps the blocks that it has decoded, by their bytes, so none can be stale.
U4 Codec::read_in_block(const uint8_t* block, uint32_t index) const {
  struct Decoded {
    const Codec* codec = nullptr;
    std::array<uint64_t, 2> key{};
    std::array<U4, 16> texels{};
  };
  constexpr uint32_t kKeyBits = 11;
  static thread_local const auto kept = std::make_unique<Decoded[]>(1 << kKeyBits);
  std::array<uint64_t, 2> key{};
  std::memcpy(key.data(), block, bytes == sizeof key ? sizeof key : sizeof key[0]);
  Decoded& entry = kept[((key[0] ^ std::rotl(key[1], 29)) * 0x9e3779b97f4a7c15) >> (64 - kKeyBits)];
  if (entry.codec != this || entry.key != key) {
    TexelBlock texels{};
    blocks->decode({block, bytes}, texels);
    entry.codec = this;
    entry.key = key;
    for (size_t i = 0; i < texels.size(); ++i) {
      for (int channel = 0; channel < 4; ++channel)
        entry.texels[i][channel] = std::bit_cast<uint32_t>(static_cast<float>(texels[i][channel]));
    }
  }
  return entry.texels[index];
}

}  // namespace fp::cpu
