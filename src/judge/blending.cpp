#include "judge/blending.h"

namespace fp::judge {

using cpu::Equation;
using cpu::Factor;

Blender::Blender(const cpu::Blend& blend, const Layout& layout, cpu::F4 constant,
                 const Precision& precision)
    : blend_(blend),
      layout_(layout),
      precision_(precision),
      arithmetic_(precision),
      widest_(std::ranges::max(layout.channels, {}, &Channel::bits)) {
  for (uint32_t channel = 0; channel < constant_.size(); ++channel)
    constant_[channel] = entering(Bounds::of(constant[channel]), channel);
}

// Each step of a blend may have as little precision as the target.
Bounds Blender::coarse(const Bounds& value, uint32_t channel) const {
  Channel format = layout_.channels[channel].bits >= 8 ? layout_.channels[channel] : widest_;
  if (value.is_unknown() || value.span.is_empty() || format.bits == 32) return value;
  if (format.type == ChannelType::Srgb && channel == kAlpha) format.type = ChannelType::Unorm;
  const Ranks ranks = format.stored(Bounds::within(value.span), precision_);
  return Bounds::within(value.span.with({format.number(ranks.least), format.number(ranks.most)}),
                        value.may_be_nan);
}

Bounds Blender::entering(const Bounds& value, uint32_t channel) const {
  if (value.is_unknown()) return value;
  return coarse(
      widest_.is_normalised()
          ? Arithmetic::clamped(value.real(), widest_.type == ChannelType::Snorm ? -1 : 0, 1)
          : value.real(),
      channel);
}

Bounds Blender::factor(Factor factor, const Inputs& in, uint32_t channel) const {
  const auto inverse = [&](const Bounds& value) {
    return value.is_unknown() ? value
                              : coarse(arithmetic_.difference(Bounds::of(1), value), channel);
  };
  switch (factor) {
    case Factor::Zero: return Bounds::of(0);
    case Factor::Source: return in.source[channel];
    case Factor::InverseSource: return inverse(in.source[channel]);
    case Factor::SourceAlpha: return in.source[kAlpha];
    case Factor::InverseSourceAlpha: return inverse(in.source[kAlpha]);
    case Factor::TargetAlpha: return in.target[kAlpha];
    case Factor::InverseTargetAlpha: return inverse(in.target[kAlpha]);
    case Factor::Target: return in.target[channel];
    case Factor::InverseTarget: return inverse(in.target[channel]);
    case Factor::SaturatedAlpha: {
      const Bounds &alpha = in.source[kAlpha], room = inverse(in.target[kAlpha]);
      if (channel == kAlpha) return Bounds::of(1);
      return alpha.is_unknown() || room.is_unknown() ? alpha.with(room)
                                                     : Arithmetic::least_of(alpha, room);
    }
    case Factor::Constant: return constant_[channel];
    case Factor::InverseConstant: return inverse(constant_[channel]);
    case Factor::Second: return in.second[channel];
    case Factor::InverseSecond: return inverse(in.second[channel]);
    case Factor::SecondAlpha: return in.second[kAlpha];
    case Factor::InverseSecondAlpha: return inverse(in.second[kAlpha]);
    case Factor::ConstantAlpha: return constant_[kAlpha];
    case Factor::InverseConstantAlpha: return inverse(constant_[kAlpha]);
    default: return Bounds::of(1);
  }
}

Bounds Blender::blended(const Inputs& in, uint32_t channel) const {
  const cpu::Blend::Part& part = channel == kAlpha ? blend_.alpha : blend_.colour;
  const bool weighs = part.equation < Equation::Least;
  const auto term = [&](const Bounds& value, Factor which) {
    const Bounds weight = weighs ? factor(which, in, channel) : Bounds::of(1);
    if (weight.is_unknown()) return weight;
    // Whether a NaN gets through a weight of zero is left to the GPU.
    if (weight.is_point() && weight.span.least == 0)
      return Bounds::within({},
                            !widest_.is_normalised() && (value.is_unknown() || !value.is_finite()));
    if (value.is_unknown() || (weight.is_point() && weight.span.least == 1)) return value;
    return coarse(arithmetic_.product(value, weight), channel);
  };
  const Bounds source = term(in.source[channel], part.source),
               target = term(in.target[channel], part.target);
  if (source.is_unknown() || target.is_unknown()) return source.with(target);
  switch (part.equation) {
    case Equation::Subtract: return arithmetic_.difference(source, target);
    case Equation::ReverseSubtract: return arithmetic_.difference(target, source);
    case Equation::Least: return Arithmetic::least_of(source, target);
    case Equation::Greatest: return Arithmetic::greatest_of(source, target);
    default: return arithmetic_.sum(source, target);
  }
}

TexelRanks Blender::merged(const Channels& colour, const Channels& second,
                           const TexelRanks& before) const {
  const bool blends = blend_.blends && !widest_.is_integer();
  Inputs in;
  for (uint32_t channel = 0; blends && channel < colour.size(); ++channel) {
    const Channel& format = layout_.channels[channel];
    in.source[channel] = entering(colour[channel], channel);
    in.second[channel] = entering(second[channel], channel);
    in.target[channel] = format.bits == 0 ? Bounds::of(channel == kAlpha)
                                          : format.value_of(before[channel], precision_);
  }
  TexelRanks after = before;
  for (const uint32_t channel : cpu::Lanes{blend_.write_mask}) {
    const Channel& format = layout_.channels[channel];
    if (format.bits == 0) continue;
    if (!blend_.logic || format.type != ChannelType::Uint) {
      after[channel] = format.stored(blends ? blended(in, channel) : colour[channel], precision_);
    } else if (colour[channel].word() && before[channel].least == before[channel].most) {
      const uint32_t source = *colour[channel].word(), target = before[channel].least;
      uint32_t bits = 0;
      for (const uint32_t row : cpu::Lanes{*blend_.logic})
        bits |= (row & 2 ? source : ~source) & (row & 1 ? target : ~target);
      after[channel] =
          format.stored(Bounds::exactly(bits & cpu::first_lanes(format.bits)), precision_);
      after[channel].doubt = before[channel].doubt;
    } else {
      after[channel] = Ranks::unknown(Doubt::Ways);
    }
  }
  return after;
}

}  // namespace fp::judge
