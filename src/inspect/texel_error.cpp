#include "inspect/texel_error.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "base/error.h"
#include "inspect/reading_formats.h"
#include "inspect/texel_image.h"

namespace fp {
namespace {

constexpr uint32_t kWordBits = 32;

// docs/cpu.md gives the reasons for these.
constexpr double kRoundingSteps = 2;
constexpr double kWordShare = 0x1p-12;
constexpr double kLeastScale = 0x1p-4;
constexpr double kDepthError = 0x1p-14;
constexpr uint64_t kTexelsForEachOutlier = 200;

double share_between(double a, double b) {
  return std::abs(a - b) / std::max({std::abs(a), std::abs(b), kLeastScale});
}

struct Field {
  size_t channel = 0;
  uint32_t first_bit = 0;
  uint32_t bits = 0;

  uint64_t largest() const { return (uint64_t{1} << bits) - 1; }

  // The last word of a buffer may be short.
  int64_t read(ByteView element) const {
    uint64_t word = 0;
    for (size_t end = std::min<size_t>((first_bit + bits + 7) / 8, element.size());
         end > first_bit / 8; --end) {
      word = word << 8 | element[end - 1];
    }
    return static_cast<int64_t>(word >> first_bit % 8 & largest());
  }
};

// A channel's bits are those that change its value.
std::vector<Field> fields_of(const TexelDecoder& decoder) {
  const Texel zero = decoder.decode(Bytes(decoder.texel_bytes()));
  std::vector<Field> fields;
  for (uint32_t bit = 0; bit < decoder.texel_bytes() * 8; ++bit) {
    Bytes bytes(decoder.texel_bytes());
    bytes[bit / 8] = 1U << bit % 8;
    const Texel texel = decoder.decode(bytes);
    for (size_t channel = 0; channel < texel.size(); ++channel) {
      if (std::bit_cast<uint64_t>(texel[channel]) == std::bit_cast<uint64_t>(zero[channel]))
        continue;
      if (fields.empty() || fields.back().channel != channel) fields.push_back({channel, bit});
      ++fields.back().bits;
    }
  }
  return fields;
}

struct Distance {
  uint64_t error = 0;
  bool not_finite = false;
  double squares = 0;
};

class Ruler {
 public:
  explicit Ruler(const CheckpointInfo& checkpoint)
      : Ruler(checkpoint.is_buffer() || is_typeless(checkpoint.format)
                  ? DXGI_FORMAT_UNKNOWN
                  : copy_layout(checkpoint).format,
              holds_depth(checkpoint)) {}

  Ruler(DXGI_FORMAT format, bool is_depth)
      : decoder_(TexelDecoder::of(format)), is_depth_(is_depth) {
    if (!decoder_) return;
    type_ = decoder_->type();
    fields_ = fields_of(*decoder_);
  }

  size_t element_bytes() const { return decoder_ ? decoder_->texel_bytes() : kWordBits / 8; }
  size_t channels() const { return fields_.size(); }

  ErrorUnit unit() const {
    if (!decoder_) return ErrorUnit::Words;
    const bool floats = type_ == ChannelType::Float || type_ == ChannelType::SharedExponent;
    return floats ? ErrorUnit::Ulps : ErrorUnit::Steps;
  }

  Distance between(ByteView a, ByteView b) const {
    if (unit() == ErrorUnit::Ulps) return between_floats(a, b);
    Distance distance;
    for (const Field& field : fields_) {
      const uint64_t steps = std::abs(rank(field, a) - rank(field, b));
      distance.error = std::max(distance.error, steps);
      distance.squares +=
          std::pow(static_cast<double>(steps) / static_cast<double>(field.largest()), 2);
    }
    return distance;
  }

  double share_of_error(ByteView a, ByteView b) const {
    if (!decoder_) {
      const uint32_t x = fields_[0].read(a), y = fields_[0].read(b);
      const auto can_be_float = [](uint32_t word) {
        return word << 1 == 0 || looks_like_float(word);
      };
      return can_be_float(x) && can_be_float(y) &&
                     share_between(std::bit_cast<float>(x), std::bit_cast<float>(y)) <= kWordShare
                 ? 0
                 : INFINITY;
    }
    if (type_ == ChannelType::Uint || type_ == ChannelType::Sint || a.size() != element_bytes())
      return INFINITY;
    const Texel ours = decoder_->decode(a), theirs = decoder_->decode(b);
    double largest = 0;
    for (const Field& field : fields_) {
      const double x = ours[field.channel], y = theirs[field.channel];
      if (x == y || (std::isnan(x) && std::isnan(y))) continue;
      if (!std::isfinite(x) || !std::isfinite(y)) return INFINITY;
      const double steps = type_ == ChannelType::SharedExponent
                               ? std::abs(x - y) / shared_ulp(a)
                               : static_cast<double>(std::abs(rank(field, a) - rank(field, b)));
      if (steps <= (field.bits < 8 ? 1 : kRoundingSteps) ||
          (is_depth_ && std::abs(x - y) <= kDepthError))
        continue;
      largest = std::max<double>(largest, is_depth_ ? INFINITY : share_between(x, y));
    }
    return largest;
  }

  // Of the expected image alone, so that a wild value in the other cannot raise it.
  double peak(ByteView image) const {
    double peak = 1;
    if (unit() != ErrorUnit::Ulps) return peak;
    for (; !image.empty(); image = image.subspan(element_bytes())) {
      for (const double value : decoder_->decode(image)) {
        if (std::isfinite(value)) peak = std::max(peak, std::abs(value));
      }
    }
    return peak;
  }

 private:
  // Neighbouring values have neighbouring ranks, and both zeroes have the same.
  int64_t rank(const Field& field, ByteView element) const {
    const int64_t raw = field.read(element);
    const int64_t sign = int64_t{1} << (field.bits - 1);
    if (raw < sign) return raw;
    switch (type_) {
      case ChannelType::Sint: return raw - 2 * sign;
      case ChannelType::Snorm: return std::max(raw - 2 * sign, 1 - sign);
      case ChannelType::Float: return field.bits < 16 ? raw : sign - raw;
      default: return raw;
    }
  }

  Distance between_floats(ByteView a, ByteView b) const {
    const Texel ours = decoder_->decode(a);
    const Texel theirs = decoder_->decode(b);
    Distance distance;
    for (const Field& field : fields_) {
      const double x = ours[field.channel];
      const double y = theirs[field.channel];
      if (!std::isfinite(x) || !std::isfinite(y)) {
        distance.not_finite |= x != y && !(std::isnan(x) && std::isnan(y));
        continue;
      }
      const uint64_t ulps = type_ == ChannelType::Float
                                ? std::abs(rank(field, a) - rank(field, b))
                                : static_cast<uint64_t>(std::ceil(std::abs(x - y) / shared_ulp(a)));
      distance.error = std::max(distance.error, ulps);
      distance.squares += (x - y) * (x - y);
    }
    return distance;
  }

  // What a fraction of 1 is worth under this texel's exponent.
  double shared_ulp(ByteView texel) const {
    constexpr uint8_t kExponentBits = 0xf8;
    const std::array<uint8_t, 4> one{1, 0, 0, static_cast<uint8_t>(texel[3] & kExponentBits)};
    return decoder_->decode(one)[0];
  }

  std::optional<TexelDecoder> decoder_;
  bool is_depth_;
  ChannelType type_ = ChannelType::Uint;
  std::vector<Field> fields_{{0, 0, kWordBits}};
};

std::optional<uint64_t> limit_for(ErrorUnit unit, const Tolerance& tolerance) {
  if (unit == ErrorUnit::Words) return tolerance.words;
  return unit == ErrorUnit::Ulps ? tolerance.ulps : tolerance.steps;
}

// Some limit must apply, and all that apply must hold.
bool is_tolerated(const TexelError& error, const Tolerance& tolerance) {
  const bool limits_errors =
      limit_for(error.unit, tolerance) || tolerance.outliers || tolerance.rounding;
  const bool limits_psnr = tolerance.psnr && error.unit != ErrorUnit::Words;
  const uint64_t at_edges =
      tolerance.rounding && error.unit != ErrorUnit::Words && error.not_finite == 0
          ? error.total / kTexelsForEachOutlier
          : 0;
  if (limits_errors && error.outliers > tolerance.outliers.value_or(at_edges)) return false;
  if (limits_psnr && (error.not_finite > 0 || (error.psnr && error.psnr < tolerance.psnr)))
    return false;
  return limits_errors || limits_psnr;
}

uint8_t level_of(const Distance& distance) {
  constexpr double kLevelsPerDoubling = 6;
  if (distance.not_finite) return kNotFiniteLevel;
  return static_cast<uint8_t>(1 + kLevelsPerDoubling *
                                      std::log2(1 + static_cast<double>(distance.error)));
}

}  // namespace

bool looks_like_float(uint32_t word) {
  const float size = std::abs(std::bit_cast<float>(word));
  return size >= 0x1p-60F && size <= 0x1p40F;
}

double share_of_error(DXGI_FORMAT format, bool is_depth, ByteView expected, ByteView actual) {
  return std::ranges::equal(expected, actual)
             ? 0
             : Ruler(format, is_depth).share_of_error(expected, actual);
}

TexelError measure_error(const CheckpointInfo& checkpoint, ByteView expected, ByteView actual,
                         const Tolerance& tolerance, Bytes* levels) {
  const Ruler ruler(checkpoint);
  const size_t size = ruler.element_bytes();
  TexelError error{.unit = ruler.unit(), .total = (expected.size() + size - 1) / size};
  const uint64_t texels =
      checkpoint.width * checkpoint.height * checkpoint.depth * checkpoint.samples;
  if (expected.size() != actual.size() ||
      (error.unit != ErrorUnit::Words && texels * size != expected.size())) {
    bad_input("the capture is damaged: {} has the wrong number of bytes", copy_name(checkpoint));
  }
  if (levels) levels->assign(error.total, 0);

  const std::optional<uint64_t> limit = limit_for(error.unit, tolerance);
  double squares = 0, shares = 0;
  for (size_t index = 0; index < error.total; ++index) {
    const size_t length = std::min(size, expected.size() - index * size);
    const ByteView a = expected.subspan(index * size, length);
    const ByteView b = actual.subspan(index * size, length);
    if (std::ranges::equal(a, b)) continue;
    const Distance distance = ruler.between(a, b);
    if (error.count++ == 0) error.first = index;
    error.largest = std::max(error.largest, distance.error);
    error.not_finite += distance.not_finite;
    const bool is_past_limit = distance.not_finite || !limit || distance.error > *limit;
    const double share =
        is_past_limit && tolerance.rounding ? ruler.share_of_error(a, b) : INFINITY;
    error.outliers += is_past_limit && share > kFilteringShare;
    shares += share > kFilteringShare ? 0 : share;
    squares += distance.squares;
    if (levels) (*levels)[index] = level_of(distance);
  }
  if (error.unit != ErrorUnit::Words && error.not_finite == 0 && squares > 0) {
    const double mean = squares / static_cast<double>(error.total * ruler.channels());
    error.psnr = 10 * std::log10(std::pow(ruler.peak(expected), 2) / mean);
  }
  error.tolerated = error.count > 0 && is_tolerated(error, tolerance) &&
                    shares <= kRoundingShare * static_cast<double>(error.total);
  return error;
}

}  // namespace fp
