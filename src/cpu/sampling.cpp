#include "cpu/sampling.h"

#include <algorithm>

#include "cpu/scalar_math.h"
#include "cpu/texel_places.h"

namespace fp::cpu {
namespace {

using Slot = ir::SampleOperand;

// A level of detail has eight bits of fraction.
constexpr int32_t kLevelSteps = 256;

Vector slope_on_face(const Face& face, const Vector& direction, const Vector& slope) {
  const float major = direction[face.major], half = 0.5F / std::abs(major),
              outward = slope[face.major] / major;
  return {face.u_sign * (slope[face.u] - direction[face.u] * outward) * half,
          face.v_sign * (slope[face.v] - direction[face.v] * outward) * half, 0};
}

class Filter {
 public:
  Filter(const ir::Op& op, const OperandRows& operands, const View& view, const Sampler& sampler,
         uint32_t bits, const TouchTaker* take)
      : op_(op),
        operands_(operands),
        view_(view),
        sampler_(sampler),
        take_(take),
        bits_(bits),
        step_(1.0F / static_cast<float>(1 << bits)),
        how_(op.as<ir::Sampling>()),
        is_cube_(ir::is_cube(op.shape) && view.layers >= 6),
        axes_(ir::is_cube(op.shape) ? 2 : ir::axes_of(op.shape)),
        is_plain_(axes_ == 2 && !take && !op.compares && sampler.reduction <= Reduction::Compared &&
                  !view.codec->is_integer()) {}

  U4 run(uint32_t lane) {
    lane_ = lane;
    const Vector given = vector(Slot::U);
    face_ = is_cube_ ? face_for(given) : 0;
    const Vector place = is_cube_ ? on_face(kFaces[face_], given) : given;
    const auto layers = static_cast<int32_t>(view_.layers / (is_cube_ ? 6 : 1));
    layer_ = !ir::is_array(op_.shape)
                 ? 0
                 : std::clamp(_mm_cvtss_si32(clamped(all_of(real(Slot::Layer)), -1, 1e6F)), 0,
                              layers - 1) *
                       (is_cube_ ? 6 : 1);
    if (how_ == ir::Sampling::Gather) return gather(place);

    if (how_ == ir::Sampling::Level) {
      footprint_ = {};
    } else if (how_ == ir::Sampling::Gradient || is_cube_ ||
               std::exchange(quad_, lane / 4) != lane / 4) {
      footprint_ = footprint_at(given);
    }
    const float wanted = footprint_.level + sampler_.bias + real(Slot::Level);
    const float level =
        greatest_of(greatest_of(least_of(wanted, sampler_.greatest_level), sampler_.least_level),
                    real(Slot::Clamp));
    const auto last = static_cast<float>(view_.mips - 1);
    const float used = least_of(greatest_of(greatest_of(level, view_.least_level), 0.0F), last);
    if (how_ == ir::Sampling::LevelOfDetail)
      return as_bits(
          F4{sampler_.linear_between_mips ? used : std::floor(used + 0.5F), wanted, 0, 0});
    // A clamp that lies past the view's last mip leaves nothing to read.
    if (greatest_of(view_.least_level, real(Slot::Clamp)) > last)
      return view_.swizzled(view_.codec->absent);

    const bool is_linear = !view_.codec->is_integer() &&
                           (greatest_of(level, view_.least_level) > 0 ? sampler_.linear_when_small
                                                                      : sampler_.linear_when_large);
    if (footprint_.taps == 1) return view_.swizzled(as_bits(between_mips(place, used, is_linear)));
    F4 sum{};
    for (uint32_t tap = 0; tap < footprint_.taps; ++tap) {
      const float along =
          (static_cast<float>(tap) + 0.5F) / static_cast<float>(footprint_.taps) - 0.5F;
      const F4 one = between_mips(
          {place[0] + along * footprint_.line[0], place[1] + along * footprint_.line[1], 0}, used,
          is_linear);
      sum = tap == 0 ? one : mixed(sum, one, 1 / static_cast<float>(tap + 1));
    }
    return view_.swizzled(as_bits(sum));
  }

 private:
  struct Footprint {
    float level = 0;
    uint32_t taps = 1;
    Vector line{};  // Along which they lie.
  };

  // The two texels around a place, and the weight of the second.
  struct Span {
    int32_t first = 0;
    int32_t second = 0;
    float weight = 0;
  };

  float real(size_t operand) const { return operands_[operand]->real(lane_); }
  Vector vector(size_t first) const { return {real(first), real(first + 1), real(first + 2)}; }

  int32_t offset(uint32_t axis) const {
    return texel_offset(how_, (*operands_[Slot::Offset + axis])[lane_]);
  }

  Vector slope(size_t given, uint32_t step) const {
    if (how_ == ir::Sampling::Gradient) return vector(given);
    Vector across;
    for (size_t axis = 0; axis < across.size(); ++axis)
      across[axis] = operands_[Slot::U + axis]->real((lane_ & ~3U) + step) -
                     operands_[Slot::U + axis]->real(lane_ & ~3U);
    return across;
  }

  Footprint footprint_at(const Vector& direction) const {
    const Level& top = view_.level(0, 0);
    const Vector size{static_cast<float>(top.width), static_cast<float>(top.height),
                      static_cast<float>(top.depth)};
    std::array slopes{slope(Slot::AcrossX, 1), slope(Slot::AcrossY, 2)};
    std::array<float, 2> squares{};
    for (size_t i = 0; i < slopes.size(); ++i) {
      if (is_cube_) slopes[i] = slope_on_face(kFaces[face_], direction, slopes[i]);
      for (uint32_t axis = 0; axis < axes_; ++axis)
        squares[i] += slopes[i][axis] * size[axis] * (slopes[i][axis] * size[axis]);
    }
    const bool major = squares[1] > squares[0];
    const float level = logarithm_of(squares[major]) / 2;
    if (sampler_.anisotropy <= 1 || is_cube_ || axes_ != 2 || !(level > 0 && level < INFINITY))
      return {.level = level};
    const float area =
        std::abs(slopes[0][0] * slopes[1][1] - slopes[0][1] * slopes[1][0]) * size[0] * size[1];
    const float ratio =
        greatest_of(least_of(squares[major] / area, static_cast<float>(sampler_.anisotropy)), 1.0F);
    // No more taps than texels lie along the line.
    return {.level = level - logarithm_of(ratio),
            .taps = static_cast<uint32_t>(
                std::ceil(std::min(ratio, std::sqrt(squares[major])) - 0.01F)),
            .line = slopes[major]};
  }

  F4 mixed(F4 first, F4 second, float weight) const {
    if (sampler_.reduction <= Reduction::Compared) return first * (1 - weight) + second * weight;
    return sampler_.reduction == Reduction::Least ? F4(_mm_min_ps(first, second))
                                                  : F4(_mm_max_ps(first, second));
  }

  F4 between_mips(const Vector& place, float level, bool is_linear) {
    const int32_t steps = _mm_cvtss_si32(all_of(level * kLevelSteps));
    const bool blends = sampler_.linear_between_mips && !view_.codec->is_integer();
    const F4 first =
        in_mip(place, (steps + (blends ? 0 : kLevelSteps / 2)) / kLevelSteps, is_linear);
    if (!blends || steps % kLevelSteps == 0) return first;
    return mixed(first, in_mip(place, steps / kLevelSteps + 1, is_linear),
                 static_cast<float>(steps % kLevelSteps) / kLevelSteps);
  }

  Span span(float place, uint32_t size, uint32_t axis, bool is_linear) const {
    const Addressing mode = is_cube_ ? Addressing::Clamp : sampler_.addressing[axis];
    // Far out, only the place within two repeats counts.
    if (!(std::abs(place) < 64))
      place = std::isnan(place) || (std::isinf(place) && mode <= Addressing::Mirror) ? 0
              : sampler_.in_texels                                                   ? place
              : mode <= Addressing::Mirror ? std::fmod(place, 2.0F)
                                           : std::copysign(64.0F, place);
    const double scaled =
        std::clamp(static_cast<double>(place) * (sampler_.in_texels ? 1 : size), -0x1p22, 0x1p22);
    // Only a linear filter rounds the place.
    const int64_t steps =
        is_linear ? _mm_cvtsd_si64(_mm_set_sd((scaled - 0.5) * (1 << bits_)))
                  : static_cast<int64_t>(static_cast<float>(scaled) + 0x1p23) - (1 << 23);
    const int32_t texel = static_cast<int32_t>(is_linear ? steps >> bits_ : steps) + offset(axis);
    const float weight = is_linear ? static_cast<float>(steps & ((1 << bits_) - 1)) * step_ : 0;
    if (is_cube_ && is_linear) return {texel, texel + 1, weight};
    return {addressed(texel, size, mode), addressed(texel + 1, size, mode), weight};
  }

  F4 in_mip(const Vector& place, uint32_t mip, bool is_linear) {
    mip_ = mip;
    const Level& level = view_.level(mip, layer_ + face_);
    const Span x = span(place[0], level.width, 0, is_linear);
    const Span y = axes_ > 1 ? span(place[1], level.height, 1, is_linear) : Span{};
    // The usual case has no border, no seam and nothing else to do with a texel.
    if (is_plain_ && (x.first | x.second | y.first | y.second) >= 0 &&
        (!is_cube_ ||
         std::cmp_less(std::max(x.second, y.second), std::min(level.width, level.height))))
      return in_plane(x, y, [&](int32_t column, int32_t row) {
        return as_floats(view_.read(level, column, row, 0));
      });
    const Span z = axes_ > 2 ? span(place[2], level.depth, 2, is_linear) : Span{};
    const auto slice = [&](int32_t depth) {
      return in_plane(x, y, [&](int32_t column, int32_t row) {
        return compared(texel(level, column, row, depth), 0);
      });
    };
    return z.weight == 0 ? slice(z.first) : mixed(slice(z.first), slice(z.second), z.weight);
  }

  // A texel with no weight is not read, so that a NaN in it does no harm.
  F4 in_plane(Span x, Span y, const auto& read) const {
    const auto line = [&](int32_t row) {
      return x.weight == 0 ? read(x.first, row)
                           : mixed(read(x.first, row), read(x.second, row), x.weight);
    };
    return y.weight == 0 ? line(y.first) : mixed(line(y.first), line(y.second), y.weight);
  }

  F4 compared(F4 values, uint32_t channel) const {
    if (!op_.compares) return values;
    const float reference = view_.codec->type == ChannelType::Float
                                ? real(Slot::Reference)
                                : saturated(real(Slot::Reference));
    return all_of(holds(sampler_.comparison, reference, values[channel]) ? 1 : 0);
  }

  [[gnu::noinline]] F4 texel(const Level& level, int32_t x, int32_t y, int32_t z) {
    const bool is_outside = x < 0 || y < 0 || z < 0 || std::cmp_greater_equal(x, level.width) ||
                            std::cmp_greater_equal(y, level.height);
    if (is_outside)
      return is_cube_ ? past_edge(level, x, y) : border_colour(*view_.codec, sampler_);
    if (take_) {
      const uint32_t shift = view_.codec->is_compressed() ? 2 : 0;
      (*take_)(lane_, {.view = &view_,
                       .bytes = level.at(x >> shift, y >> shift, z, 0, view_.codec->bytes),
                       .size = view_.codec->bytes,
                       .level = &level,
                       .at = {static_cast<uint32_t>(x), static_cast<uint32_t>(y),
                              static_cast<uint32_t>(z)}});
    }
    return as_floats(view_.read(level, x, y, z));
  }

  // A face's texels go on in its neighbour. Past a corner stands the mean of the three that meet
  // there.
  F4 past_edge(const Level& level, int32_t x, int32_t y) {
    const int32_t column = std::clamp<int32_t>(x, 0, level.width - 1),
                  row = std::clamp<int32_t>(y, 0, level.height - 1);
    if (x != column && y != row)
      return (texel(level, column, row, 0) + texel(level, x, row, 0) + texel(level, column, y, 0)) /
             3;
    const FaceTexel there = across_seam(level, {.face = face_, .x = x, .y = y});
    return texel(view_.level(mip_, layer_ + there.face), there.x, there.y, 0);
  }

  U4 gather(const Vector& place) {
    if (view_.least_level >= 1) return U4{};
    mip_ = 0;
    const Level& level = view_.level(0, layer_ + face_);
    const Span x = span(place[0], level.width, 0, /*is_linear=*/true),
               y = span(place[1], level.height, 1, /*is_linear=*/true);
    const auto channel = [&](int32_t column, int32_t row) {
      const U4 found = view_.swizzled(as_bits(texel(level, column, row, 0)));
      return as_bits(compared(as_floats(found), op_.place))[op_.place];
    };
    return U4{channel(x.first, y.second), channel(x.second, y.second), channel(x.second, y.first),
              channel(x.first, y.first)};
  }

  const ir::Op& op_;
  const OperandRows& operands_;
  const View& view_;
  const Sampler& sampler_;
  const TouchTaker* take_;
  const uint32_t bits_;
  const float step_;
  const ir::Sampling how_;
  const bool is_cube_;
  const uint32_t axes_;
  const bool is_plain_;

  uint32_t lane_ = 0;
  uint32_t quad_ = kLanes;  // Whose footprint is known.
  Footprint footprint_;
  uint32_t face_ = 0;
  uint32_t layer_ = 0;
  uint32_t mip_ = 0;
};

}  // namespace

void sample_texture(const ir::Op& op, const OperandRows& operands, const View& view,
                    const Sampler& sampler, uint32_t filter_bits, Mask lanes, Row* parts,
                    const TouchTaker* take) {
  std::optional<Filter> filter;
  if (!view.levels.empty()) filter.emplace(op, operands, view, sampler, filter_bits, take);
  for (const uint32_t lane : Lanes{lanes}) {
    const U4 channels = filter ? filter->run(lane) : U4{};
    for (int part = 0; part < 4; ++part) parts[part][lane] = channels[part];
  }
}

}  // namespace fp::cpu
