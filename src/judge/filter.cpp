#include "judge/filter.h"

#include "cpu/texel_places.h"
#include "judge/texels.h"

namespace fp::judge {
namespace {

using cpu::F4;

// docs/judging.md states it.
constexpr double kMostTexels = 4096;

const Colour kNoColour{cpu::all_of(INFINITY), cpu::all_of(-INFINITY)};

// Places along one axis, at whose whole numbers lie the texels, or the mips.
struct Axis {
  Span places;
  bool blends = false;

  int32_t first() const { return static_cast<int32_t>(std::floor(places.least)); }
  int32_t last() const {
    return static_cast<int32_t>(blends ? std::ceil(places.most) : std::floor(places.most));
  }
  double count() const { return last() - first() + 1; }
};

// A blend of neighbours has its extremes at the ends of the span, or at whole numbers within it.
Colour along(Axis axis, const auto& read) {
  const int32_t first = axis.first(), last = axis.last();
  Colour before = read(first);
  if (first == last) return before;
  Colour all = axis.blends ? kNoColour : before;
  for (int32_t at = first; at < last; ++at) {
    const Colour next = read(at + 1);
    if (!axis.blends) all = all.with(next);
    for (const double end : {axis.places.least, axis.places.most}) {
      if (!axis.blends) break;
      const auto weight = static_cast<float>(std::clamp(end - at, 0.0, 1.0));
      all = all.with({before.least * (1 - weight) + next.least * weight,
                      before.most * (1 - weight) + next.most * weight});
    }
    before = next;
  }
  return all;
}

class BoundedFilter {
 public:
  BoundedFilter(const ir::Op& op, const SampleSpans& given, std::array<int32_t, 3> offsets,
                const cpu::View& view, const cpu::Sampler& sampler, const Precision& precision,
                const Footprint& footprint)
      : op_(op),
        given_(given),
        offsets_(offsets),
        view_(view),
        codec_(*view.codec),
        sampler_(sampler),
        precision_(precision),
        footprint_(footprint),
        is_cube_(ir::is_cube(op.shape)),
        axes_(is_cube_ ? 2 : ir::axes_of(op.shape)),
        blends_(!codec_.is_integer() && sampler.reduction <= cpu::Reduction::Compared) {}

  std::array<Bounds, 4> sample() {
    const double last = view_.mips - 1;
    const Span level = footprint_.level, used = level.clamped(0, last);
    // Some GPUs blend mips under an anisotropic filter, whatever the sampler says.
    const bool between = sampler_.linear_between_mips || sampler_.anisotropy > 1;
    const Span nearest = used.whole_within(0.5);
    const Axis mips{.places = !between                       ? nearest
                              : sampler_.linear_between_mips ? used
                                                             : used.with(nearest),
                    .blends = between && blends_};
    if (op_.as<ir::Sampling>() == ir::Sampling::LevelOfDetail)
      return {Bounds::within(mips.places), Bounds::within(footprint_.wanted)};
    if (std::max<double>(view_.least_level, given_.clamp.most) > last)
      return all_unknown(Doubt::Undefined);
    if (codec_.is_integer() &&
        (sampler_.linear_when_small || sampler_.linear_when_large || between))
      return all_unknown(Doubt::Undefined);
    Colour all = kNoColour;
    for (const bool is_linear : {false, true}) {
      if (!(level.most > 0 && sampler_.linear_when_small == is_linear) &&
          !(level.least <= 0 && sampler_.linear_when_large == is_linear))
        continue;
      stages_ =
          (is_linear ? axes_ : 0) + (mips.blends && mips.count() > 1) + (footprint_.reach[0] > 0);
      // A filter for the least or the greatest also reads the next mip.
      const Axis read =
          between && !blends_ ? Axis{{mips.places.least, std::ceil(mips.places.most)}} : mips;
      all = all.with(in_layers(
          [&] { return along(read, [&](int32_t mip) { return in_mip(mip, is_linear); }); }));
    }
    return swizzled(view_, finished(all));
  }

  std::array<Bounds, 4> gather() {
    const cpu::Level& top = view_.level(0, 0);
    const std::array<Span, 2> corner{places_on(0, top.width, /*is_linear=*/true),
                                     places_on(1, top.height, /*is_linear=*/true)};
    if (view_.least_level >= 1) return all_unknown(Doubt::Undefined);
    if (!admits(Axis{corner[0]}.count() * Axis{corner[1]}.count())) return all_unknown(doubt_);
    std::array<Bounds, 4> parts;
    for (uint32_t part = 0; part < parts.size(); ++part) {
      // They go round, from the lower left.
      const Axis x{corner[0] + (part == 1 || part == 2)}, y{corner[1] + (part < 2)};
      seen_ = {};
      parts[part] =
          swizzled(view_, finished(in_layers([&] {
                     return along(y, [&](int32_t row) {
                       return along(x, [&](int32_t column) { return texel(0, column, row, 0); });
                     });
                   })))[op_.compares ? 0 : op_.place];
    }
    return parts;
  }

 private:
  struct Seen {
    Colour hull = kNoColour;
    std::optional<cpu::U4> first;
    cpu::I4 varies{};
    cpu::I4 is_odd{};  // One was a NaN or an infinity.
  };

  static std::array<Bounds, 4> all_unknown(Doubt why) {
    std::array<Bounds, 4> all;
    all.fill(Bounds::unknown(why));
    return all;
  }

  bool admits(double texels) {
    if ((texels_ += texels) > kMostTexels) doubt_ = Doubt::Unbounded;
    return doubt_ == Doubt::None;
  }

  Colour in_layers(const auto& read) {
    const uint32_t faces = is_cube_ ? 6 : 1, layers = view_.layers / faces;
    const Span chosen =
        ir::is_array(op_.shape) ? given_.layer.whole_within(0.5).clamped(0, layers - 1) : Span{};
    return along({chosen}, [&](int32_t layer) {
      layer_ = layer * faces;
      return read();
    });
  }

  Span places_on(uint32_t axis, uint32_t size, bool is_linear) const {
    if (axis >= axes_) return {};
    const Span scaled = footprint_.place[axis].widened(axis < 2 ? footprint_.reach[axis] : 0) *
                        (sampler_.in_texels ? 1 : size);
    const bool is_exact = scaled.is_point() && static_cast<float>(scaled.least) == scaled.least;
    const Span places = (scaled.widened(is_exact ? 0 : 2 * precision_.unit * scaled.farthest()) +
                         (offsets_[axis] - (is_linear ? 0.5 : 0)))
                            .snapped(precision_.subtexels, precision_.conversion);
    const cpu::Addressing mode = sampler_.addressing[axis];
    const double end = size;
    if (is_cube_ || mode == cpu::Addressing::Clamp || mode == cpu::Addressing::Border)
      return places.clamped(-1, end);
    // Each texel lies within two repeats.
    return places.radius() > end ? Span{0, 2 * end} : places.clamped(-0x1p30, 0x1p30);
  }

  Colour in_mip(uint32_t mip, bool is_linear) {
    const cpu::Level& level = view_.level(mip, layer_);
    const auto axis_for = [&](uint32_t axis, uint32_t size) {
      const Span places = places_on(axis, size, is_linear && !codec_.is_integer());
      return is_linear && !blends_ && !codec_.is_integer()
                 ? Axis{{places.least, std::ceil(places.most)}}
                 : Axis{places, is_linear && blends_};
    };
    const Axis x = axis_for(0, level.width), y = axis_for(1, level.height),
               z = axis_for(2, level.depth);
    if (!admits(x.count() * y.count() * z.count())) return {};
    return along(z, [&](int32_t slice) {
      return along(y, [&](int32_t row) {
        return along(x, [&](int32_t column) { return texel(mip, column, row, slice); });
      });
    });
  }

  Colour texel(uint32_t mip, int32_t x, int32_t y, int32_t z) {
    const cpu::Level& level = view_.level(mip, layer_ + footprint_.face);
    const auto width = static_cast<int32_t>(level.width),
               height = static_cast<int32_t>(level.height);
    if (!is_cube_)
      return read(level, cpu::addressed(x, width, sampler_.addressing[0]),
                  cpu::addressed(y, height, sampler_.addressing[1]),
                  cpu::addressed(z, static_cast<int32_t>(level.depth), sampler_.addressing[2]));
    const int32_t column = std::clamp(x, 0, width - 1), row = std::clamp(y, 0, height - 1);
    if (x == column && y == row) return read(level, x, y, 0);
    // Past a corner stands some blend of the three that meet there.
    if (x != column && y != row)
      return texel(mip, column, row, 0).with(texel(mip, x, row, 0)).with(texel(mip, column, y, 0));
    const cpu::FaceTexel there = cpu::across_seam(level, {.face = footprint_.face, .x = x, .y = y});
    const Colour found = read(view_.level(mip, layer_ + there.face), there.x, there.y, 0);
    // A filter that takes one texel may keep to its face.
    return stages_ < 2 ? found.with(read(level, column, row, 0)) : found;
  }

  Colour read(const cpu::Level& level, int32_t x, int32_t y, int32_t z) {
    const bool is_border = (x | y | z) < 0;
    const cpu::U4 bits =
        is_border ? cpu::as_bits(cpu::border_colour(codec_, sampler_)) : view_.read(level, x, y, z);
    seen_.varies |= bits != seen_.first.value_or(bits);
    seen_.first = bits;
    if (codec_.is_integer()) return {};
    F4 value = cpu::as_floats(bits);
    const cpu::I4 is_odd = (bits & 0x7f800000) == 0x7f800000;
    seen_.is_odd |= is_odd;
    value = is_odd ? F4{} : value;
    const uint32_t shift = codec_.is_compressed() ? 2 : 0;
    // A border may be rounded to the format.
    Colour found =
        is_border
            ? Colour::exactly(value).widened(
                  value == 0 || value == 1 ? F4{}
                                           : step_at(codec_, Colour::exactly(value).farthest()))
            : decoded(codec_, value, level.at(x >> shift, y >> shift, z, 0, codec_.bytes));
    if (op_.compares) found = compared({found.least[0], found.most[0]});
    seen_.hull = seen_.hull.with(found);
    return found;
  }

  // The reference may be rounded to the format first.
  Colour compared(Span stored) const {
    const Span reference =
        codec_.type == ChannelType::Float
            ? given_.reference
            : given_.reference.clamped(0, 1).snapped(codec_.scale[0], 1 - 0x1p-10);
    bool can_hold = false, can_fail = false;
    const auto consider = [&](bool is_possible, int order) {
      if (is_possible) (cpu::holds(sampler_.comparison, order, 0) ? can_hold : can_fail) = true;
    };
    consider(reference.least < stored.most, -1);
    consider(reference.least <= stored.most && stored.least <= reference.most, 0);
    consider(reference.most > stored.least, 1);
    return {cpu::all_of(can_fail ? 0 : 1), cpu::all_of(can_hold ? 1 : 0)};
  }

  // Each blend may round to the format's precision, but none leaves the range of its texels.
  std::array<Bounds, 4> finished(Colour all) const {
    if (doubt_ != Doubt::None) return all_unknown(doubt_);
    const F4 size = seen_.hull.farthest();
    const bool is_fixed = op_.compares || codec_.type <= ChannelType::Snorm;
    const auto steps = static_cast<float>(stages_ * (is_fixed ? precision_.conversion : 1) *
                                          (precision_.is_lenient ? 2 : 1));
    const F4 step = op_.compares ? cpu::all_of(1 / 255.0F) : step_at(codec_, size);
    all = all.widened(step * steps)
              .within(seen_.hull)
              .widened(size * static_cast<float>(stages_ * 2 * precision_.unit));
    std::array<Bounds, 4> channels;
    for (uint32_t index = 0; index < channels.size(); ++index) {
      if (!codec_.is_integer() && !seen_.is_odd[op_.compares ? 0 : index]) {
        channels[index] = all.channel(index);
      } else if (!seen_.varies[index] && stages_ * blends_ == 0 && !op_.compares) {
        channels[index] = Bounds::exactly((*seen_.first)[index]);
      } else {
        channels[index] = codec_.is_integer() ? Bounds::unknown(Doubt::Ways) : Bounds::any_float();
      }
    }
    return channels;
  }

  const ir::Op& op_;
  const SampleSpans& given_;
  const std::array<int32_t, 3> offsets_;
  const cpu::View& view_;
  const cpu::Codec& codec_;
  const cpu::Sampler& sampler_;
  const Precision& precision_;
  const Footprint& footprint_;
  const bool is_cube_;
  const uint32_t axes_;
  const bool blends_;

  uint32_t layer_ = 0;
  uint32_t stages_ = 0;  // Of blends, one after another.
  double texels_ = 0;
  Doubt doubt_{};
  Seen seen_;
};

}  // namespace

std::array<Bounds, 4> sample_bounds(const ir::Op& op, const SampleSpans& given,
                                    std::array<int32_t, 3> offsets, const cpu::View& view,
                                    const cpu::Sampler& sampler, const Precision& precision) {
  std::array<Bounds, 4> parts;
  if (view.levels.empty()) return parts;
  const std::optional<Footprint> footprint =
      ir::is_cube(op.shape) && view.layers < 6 ? std::nullopt
                                               : footprint_of(op, given, view, sampler, precision);
  if (!footprint) {
    parts.fill(Bounds::unknown(Doubt::Unbounded));
    return parts;
  }
  BoundedFilter filter(op, given, offsets, view, sampler, precision, *footprint);
  return op.as<ir::Sampling>() == ir::Sampling::Gather ? filter.gather() : filter.sample();
}

}  // namespace fp::judge
