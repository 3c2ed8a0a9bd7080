#include "cpu/merger.h"

#include <cstring>

#include "cpu/scalar_math.h"

namespace fp::cpu {
namespace {

struct BlendInputs {
  F4 source, second, target, constant;
};

F4 factor_of(Factor factor, const BlendInputs& in) {
  const auto alpha = [](F4 colour) { return all_of(colour[kAlpha]); };
  switch (factor) {
    case Factor::Zero: return all_of(0);
    case Factor::Source: return in.source;
    case Factor::InverseSource: return 1 - in.source;
    case Factor::SourceAlpha: return alpha(in.source);
    case Factor::InverseSourceAlpha: return 1 - alpha(in.source);
    case Factor::TargetAlpha: return alpha(in.target);
    case Factor::InverseTargetAlpha: return 1 - alpha(in.target);
    case Factor::Target: return in.target;
    case Factor::InverseTarget: return 1 - in.target;
    case Factor::SaturatedAlpha: {
      const float least = least_of(in.source[kAlpha], 1 - in.target[kAlpha]);
      return F4{least, least, least, 1};
    }
    case Factor::Constant: return in.constant;
    case Factor::InverseConstant: return 1 - in.constant;
    case Factor::Second: return in.second;
    case Factor::InverseSecond: return 1 - in.second;
    case Factor::SecondAlpha: return alpha(in.second);
    case Factor::InverseSecondAlpha: return 1 - alpha(in.second);
    case Factor::ConstantAlpha: return alpha(in.constant);
    case Factor::InverseConstantAlpha: return 1 - alpha(in.constant);
    default: return all_of(1);
  }
}

// A factor of zero leaves its side out, even if that is not finite.
F4 blended(const Blend::Part& part, const BlendInputs& in) {
  if (part.equation == Equation::Least) return _mm_min_ps(in.source, in.target);
  if (part.equation == Equation::Greatest) return _mm_max_ps(in.source, in.target);
  const F4 source = part.source == Factor::Zero ? F4{} : in.source * factor_of(part.source, in);
  const F4 target = part.target == Factor::Zero ? F4{} : in.target * factor_of(part.target, in);
  return part.equation == Equation::Subtract          ? source - target
         : part.equation == Equation::ReverseSubtract ? target - source
                                                      : source + target;
}

U4 with_logic(uint8_t table, U4 source, U4 target) {
  const auto when = [table](uint32_t bit, U4 bits) { return table >> bit & 1 ? bits : U4{}; };
  return when(0, ~source & ~target) | when(1, ~source & target) | when(2, source & ~target) |
         when(3, source & target);
}

}  // namespace

uint8_t changed_stencil(StencilChange change, uint8_t stored, uint8_t reference) {
  switch (change) {
    case StencilChange::Zero: return 0;
    case StencilChange::Replace: return reference;
    case StencilChange::AddClamped: return stored + (stored < UINT8_MAX);
    case StencilChange::SubtractClamped: return stored - (stored > 0);
    case StencilChange::Invert: return ~stored;
    case StencilChange::Add: return stored + 1;
    case StencilChange::Subtract: return stored - 1;
    default: return stored;
  }
}

DepthTester::DepthTester(const Draw& draw)
    : draw_(draw),
      tests_(draw.pipeline->tests),
      depth_(tests_.tests_depth || tests_.tests_bounds ? draw.depth : nullptr),
      stencil_(tests_.tests_stencil ? draw.stencil : nullptr) {
  if (draw.depth && draw.depth->codec->type != ChannelType::Float)
    steps_ = draw.depth->codec->largest[0];
  is_foreign_ = depth_ && depth_->levels[0].storage->is_foreign;
}

bool DepthTester::can_reject_early() const {
  return depth_ && tests_.tests_depth && !stencil_ && tests_.comparison != Comparison::NotEqual;
}

double DepthTester::in_steps(float depth) const {
  return steps_ ? (saturated(depth) * steps_ + kRounder) - kRounder : depth;
}

double DepthTester::stored_at(const uint8_t* texel) const {
  uint32_t bits = 0;
  depth_->codec->bytes == kWord ? std::memcpy(&bits, texel, kWord)
                                : std::memcpy(&bits, texel, sizeof(uint16_t));
  return steps_ ? static_cast<double>(bits & depth_->codec->largest[0])
                : std::bit_cast<float>(bits);
}

// A GPU that draws a surface twice gets the same depth twice, and we get that only to within
// rounding. So against a GPU's depth, what is that near counts as equal. A clear's ends are exact.
bool DepthTester::passes(const Triangle& triangle, double given, double stored) const {
  if (is_foreign_ && stored != 0 && stored != (steps_ ? steps_ : 1)) {
    const double slope =
        (std::abs(triangle.depth.across) + std::abs(triangle.depth.down)) / kSubpixels;
    const double slack = std::abs(stored) * 0x1p-21 + (steps_ ? slope * steps_ + 1 : slope);
    if (slope > 0 && std::abs(given - stored) <= slack) given = stored;
  }
  return holds(tests_.comparison, given, stored);
}

bool DepthTester::fails_depth(const Triangle& triangle, SamplePlace place, float depth) const {
  return !passes(triangle, in_steps(depth), stored_at(texel_in(*depth_, place)));
}

FragmentResult DepthTester::apply(const Triangle& triangle, SamplePlace place, float depth,
                                  uint8_t reference) const {
  uint8_t* const texel = depth_ ? texel_in(*depth_, place) : nullptr;
  const double stored = texel ? stored_at(texel) : 0;
  if (texel && tests_.tests_bounds &&
      !(in_steps(draw_.depth_bounds[0]) <= stored && stored <= in_steps(draw_.depth_bounds[1])))
    return FragmentResult::DepthBounds;
  const StencilFace& face = tests_.faces[!triangle.front_facing];
  uint8_t* const stencil = stencil_ ? texel_in(*stencil_, place) : nullptr;
  const auto end = [&](FragmentResult result, StencilChange change) {
    if (stencil && !draw_.stencil_is_read_only)
      *stencil ^= (*stencil ^ changed_stencil(change, *stencil, reference)) & face.write_mask;
    return result;
  };
  if (stencil && !holds(face.comparison, reference & face.read_mask, *stencil & face.read_mask))
    return end(FragmentResult::Stencil, face.on_fail);
  if (texel && tests_.tests_depth) {
    const double given = in_steps(depth);
    if (!passes(triangle, given, stored)) return end(FragmentResult::Depth, face.on_depth_fail);
    if (tests_.writes_depth && !draw_.depth_is_read_only &&
        tests_.comparison != Comparison::Equal) {
      const uint32_t bits = steps_ ? static_cast<uint32_t>(given) : std::bit_cast<uint32_t>(depth);
      depth_->codec->bytes == kWord ? std::memcpy(texel, &bits, kWord)
                                    : std::memcpy(texel, &bits, sizeof(uint16_t));
    }
  }
  return end(FragmentResult::Passed, face.on_pass);
}

void merge_colour(const Blend& blend, const Codec& codec, U4 colour, U4 second, F4 constant,
                  uint8_t* texel) {
  if (blend.logic && codec.type == ChannelType::Uint) {
    colour = with_logic(*blend.logic, colour, codec.read(texel)) & codec.largest;
  } else if (blend.blends && !codec.is_integer()) {
    BlendInputs in{.source = as_floats(colour),
                   .second = as_floats(second),
                   .target = as_floats(codec.read(texel)),
                   .constant = constant};
    if (codec.type <= ChannelType::Snorm) {
      for (F4* each : {&in.source, &in.second, &in.constant})
        *each = clamped(*each, codec.type == ChannelType::Snorm ? -1 : 0, 1);
    }
    F4 result = blended(blend.colour, in);
    if (blend.alpha != blend.colour) result[kAlpha] = blended(blend.alpha, in)[kAlpha];
    colour = as_bits(result);
  }
  blend.write_mask == 0xf ? codec.write(texel, colour)
                          : codec.write_some(texel, colour, blend.write_mask);
}

}  // namespace fp::cpu
