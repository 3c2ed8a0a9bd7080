// The methods of Shadow for what reaches a variable or a resource.
#include "cpu/texel_places.h"
#include "judge/filter.h"
#include "judge/shadow.h"
#include "judge/texels.h"
#include "watch/descriptions.h"

namespace fp::judge {

using ir::Code;

namespace {

bool is_private(const ir::Module& module, const ir::Op& op) {
  return !ir::takes_handle(op.code) && module.variables[op.place].space == ir::Space::Private;
}

// The operands that choose what it reaches.
std::span<const ir::Value> address_of(const ir::Op& op) {
  const std::span all(op.operands);
  if (op.code == Code::Sample) return all.first(2);
  if (op.code == Code::Counter) return all.first(1);
  return all.first(all.size() - (ir::is_atomic(op.code) ? 2 : watch::stored_by(op).size()));
}

}  // namespace

Bounds Shadow::place_of(State& state, At at) {
  Bounds place;
  for (const ir::Value each : address_of(at.op())) {
    const BoundsRow& row = state.row(each);
    if (!cpu::has_lane(row.held, at.lane)) continue;
    if (!row.at[at.lane].word()) place.doubt = either(row.at[at.lane].doubt, Doubt::FloatBits);
    place.claim = joined_claims(place.claim, row.at[at.lane].claim);
  }
  return place;
}

bool Shadow::is_drawn(const cpu::View& view) const {
  if (!drawn_) return false;
  const auto found = drawn_->find(view.resource);
  return found != drawn_->end() && std::ranges::any_of(view.levels, [&](const cpu::Level& level) {
           return found->second.contains(level.subresource);
         });
}

void Shadow::load(State& state, At at, const cpu::Touch& touch) {
  const ir::Op& op = at.op();
  const ir::Module& module = at.wave.module();
  std::optional<Bounds> found;
  if (!touch.bytes || (touch.view && touch.view->fault != cpu::Fault::None)) {
    const bool gives_zeroes = touch.view && touch.view->fault == cpu::Fault::None &&
                              !touch.view->has_no_end && !precision.leaves_undefined();
    if (gives_zeroes) return;
    found = Bounds::unknown(Doubt::Undefined);
  } else if (touch.view && is_drawn(*touch.view)) {
    found = Bounds::unknown(Doubt::OwnTarget);
  } else if (is_private(module, op)) {
    const auto known = state.memory.find(touch.bytes);
    if (known != state.memory.end()) found = known->second;
    if (!found && module.variables[op.place].initial.empty())
      found = Bounds::unknown(Doubt::Undefined);
  } else if (op.code != Code::ConstantLoad) {
    found = recalled(at, touch);
  }
  std::array<BoundsRow, ir::kMostParts>& parts = parts_[running_];
  if (op.code != Code::TexelLoad) {
    if (found) parts[watch::part_of(at.wave, op, at.lane, touch)].set(at.lane, *found);
    return;
  }
  if (!found && decodes_exactly(*touch.view->codec)) return;
  std::array<Bounds, 4> channels;
  channels.fill(found.value_or(Bounds()));
  if (found && !found->is_unknown()) {
    // It is a word that a thread has stored.
    channels = swizzled(*touch.view, {*found, Bounds(), Bounds(), Bounds::exactly(1)});
  } else if (!found) {
    const cpu::Codec& codec = *touch.view->codec;
    const cpu::U4 value =
        codec.is_compressed()
            ? codec.read_in_block(touch.bytes, touch.at[1] % 4 * 4 + touch.at[0] % 4)
            : codec.read(touch.bytes);
    const Colour colour = decoded(codec, cpu::as_floats(value), touch.bytes);
    channels = swizzled(
        *touch.view, {colour.channel(0), colour.channel(1), colour.channel(2), colour.channel(3)});
  }
  for (size_t part = 0; part < channels.size(); ++part) parts[part].set(at.lane, channels[part]);
}

void Shadow::touched(const cpu::Wave& wave, ir::Value value, uint32_t lane,
                     const cpu::Touch& touch) {
  const At at{wave, value, lane};
  const ir::Op& op = at.op();
  if (op.code == Code::Sample ||
      (op.code == Code::ConstantLoad && touch.bytes && touch.view->fault == cpu::Fault::None))
    return;
  State& state = state_of(wave);
  if (!touch.changes()) return load(state, at, touch);
  const Bounds place = place_of(state, at);
  if (place.is_unknown()) state.lose(lane, place.doubt);
  if (!touch.bytes && (!touch.view || touch.view->has_no_end)) state.lose(lane, Doubt::Undefined);
  if (!is_private(wave.module(), op)) {
    // An atomic's result may be another than the executor's, so it is held even if it is exact.
    parts_[running_][0].at[lane] = changed(at, touch, place);
    parts_[running_][0].held |= cpu::only_lane(lane);
  } else if (touch.bytes) {
    Bounds stored = touch.kind == cpu::Touch::Kind::Write
                        ? bounds_in(state, wave, op.operands[1], lane)
                        : Bounds::unknown(Doubt::Order);
    stored.claim = joined_claims(stored.claim, place.claim);
    state.memory[touch.bytes] = stored;
  }
}

std::array<Bounds, 4> Shadow::sampled(State& state, At at, cpu::Mask lanes) const {
  using Slot = ir::SampleOperand;
  const ir::Op& op = at.op();
  Doubt doubt{};
  uint32_t claim = 0;
  const bool is_relaxed = state.is_all_relaxed;
  const auto span_of = [&](const Bounds& given, bool may_be_infinite = false) {
    const Bounds real = is_relaxed ? in_halves(given.real()) : given.real();
    claim = joined_claims(claim, given.claim);
    doubt =
        either(doubt, real.is_unknown()                                           ? real.doubt
                      : real.may_be_nan || !(may_be_infinite || real.is_finite()) ? Doubt::Unbounded
                                                                                  : Doubt::None);
    return real.span;
  };
  const auto operand = [&](size_t slot) {
    return bounds_in(state, at.wave, op.operands[slot], at.lane);
  };
  const auto how = op.as<ir::Sampling>();
  SampleSpans given{.layer = span_of(operand(Slot::Layer)),
                    .reference = span_of(operand(Slot::Reference)),
                    .level = span_of(operand(Slot::Level), /*may_be_infinite=*/true),
                    .clamp = span_of(operand(Slot::Clamp), /*may_be_infinite=*/true)};
  const cpu::View &view = *at.wave.handle(op.operands[Slot::Texture], at.lane).view,
                  &sampler = *at.wave.handle(op.operands[Slot::Sampler], at.lane).view;
  const cpu::Sampler& filter = sampler.sampler;
  // Often the slopes decide nothing.
  const bool needs_slopes = view.mips > 1 || filter.anisotropy > 1 ||
                            filter.linear_when_small != filter.linear_when_large;
  std::array<int32_t, 3> offsets{};
  for (uint32_t axis = 0; axis < ir::axes_of(op.shape); ++axis) {
    given.place[axis] = span_of(operand(Slot::U + axis));
    const std::optional<uint32_t> offset = operand(Slot::Offset + axis).word();
    if (!offset) doubt = either(doubt, Doubt::FloatBits);
    offsets[axis] = cpu::texel_offset(how, offset.value_or(0));
    if (how == ir::Sampling::Gradient && needs_slopes) {
      given.slopes[0][axis] = span_of(operand(Slot::AcrossX + axis));
      given.slopes[1][axis] = span_of(operand(Slot::AcrossY + axis));
    } else if ((how == ir::Sampling::Implicit && needs_slopes) ||
               how == ir::Sampling::LevelOfDetail) {
      std::array<Span, 4> quad;
      for (uint32_t pixel = 0; pixel < quad.size(); ++pixel)
        quad[pixel] =
            span_of(across(state, at, op.operands[Slot::U + axis], at.lane / 4 * 4 + pixel, lanes));
      given.slopes[0][axis] = (quad[1] - quad[0]).with(quad[3] - quad[2]);
      given.slopes[1][axis] = (quad[2] - quad[0]).with(quad[3] - quad[1]);
    }
  }
  if (view.fault != cpu::Fault::None || sampler.fault != cpu::Fault::None) doubt = Doubt::Undefined;
  if (is_drawn(view)) doubt = Doubt::OwnTarget;
  std::array<Bounds, 4> parts;
  parts.fill(Bounds::unknown(doubt));
  if (doubt == Doubt::None) parts = sample_bounds(op, given, offsets, view, filter, precision);
  for (Bounds& part : parts) {
    if (is_relaxed || op.is_relaxed) part = in_halves(part);
    part.claim = claim;
  }
  return parts;
}

void Shadow::finish_access(State& state, cpu::Wave& wave, ir::Value value, cpu::Mask lanes) {
  const ir::Op& op = wave.module()[value];
  std::array<BoundsRow, ir::kMostParts>& parts = parts_[running_];
  const cpu::Mask followed = lanes & ~state.lost;
  for (const uint32_t lane : cpu::Lanes{op.code == Code::Sample ? followed : 0}) {
    for (const auto [row, part] :
         std::views::zip(parts, sampled(state, {wave, value, lane}, lanes)))
      row.at[lane] = part;
  }
  if (op.code == Code::Sample) {
    for (BoundsRow& row : std::span(parts).first(4)) row.held = followed;
  }
  cpu::Mask placed = 0;
  for (const ir::Value each : address_of(op)) placed |= state.row(each).held;
  for (const uint32_t lane : cpu::Lanes{ir::has_effect(op.code) ? 0 : placed & followed}) {
    const Bounds place = place_of(state, {wave, value, lane});
    for (uint32_t part = 0; part < std::max<uint32_t>(op.count, 1); ++part) {
      Bounds found = place.is_unknown() ? place
                     : cpu::has_lane(parts[part].held, lane)
                         ? parts[part].at[lane]
                         : Bounds::exactly(op.count > 0 ? wave.row_at(cpu::kPartRows + part)[lane]
                                                        : wave.row(value)[lane]);
      found.claim = joined_claims(found.claim, place.claim);
      parts[part].set(lane, found);
    }
  }
  if (op.width != ir::Width::None) {
    state.row(value).held &= ~lanes;
    for (const uint32_t lane : cpu::Lanes{followed & parts[0].held})
      give(state, wave, value, lane, parts[0].at[lane]);
  }
  running_ = 1 - running_;
  for (BoundsRow& row : parts_[running_]) row.held = 0;
}

}  // namespace fp::judge
