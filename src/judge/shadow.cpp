// The methods of Shadow for all that reaches no memory.
#include "judge/shadow.h"

#include "judge/float_bits.h"
#include "judge/layout.h"
#include "judge/shared_values.h"
#include "judge/trend.h"

namespace fp::judge {

using cpu::has_lane;
using cpu::Lanes;
using cpu::Mask;
using cpu::Wave;
using ir::Code;
using ir::Value;

namespace {

bool narrows(Code code) { return code == Code::ToHalf || code == Code::ToHalfTowardZero; }

// Whether it is the first step of rounding a float to 16 bits, and keeping it as a float.
bool only_rounds(const ir::Module& module, Value value) {
  return narrows(module[value].code) && value + 1 < module.ops.size() &&
         module[value + 1].code == Code::FromHalf && module[value + 1].operands[0] == value;
}

bool divides(Code code) {
  return code == Code::Div || code == Code::Rem || code == Code::UDiv || code == Code::URem;
}

bool shifts(Code code) { return code == Code::Shl || code == Code::Shr || code == Code::UShr; }

// In SPIR-V.
bool is_undefined(Code code, uint64_t second, bool is_wide) {
  return divides(code) ? second == 0 : shifts(code) && second >= (is_wide ? 64 : 32);
}

}  // namespace

Shadow::Shadow(const Precision& precision, const Drawn* drawn)
    : precision(precision), drawn_(drawn), arithmetic_(precision), relaxed_(precision.relaxed()) {}

void Shadow::attach(const Wave& wave) {
  State& state = state_of(wave);
  const ir::Module& module = wave.module();
  if (std::exchange(state.serial, wave.program().serial) != wave.program().serial) {
    state.program = &wave.program();
    state.is_shared = shared_values(module);
    state.is_all_relaxed =
        precision.is_lenient && std::ranges::any_of(module.values(), [&](Value each) {
          return module[each].is_relaxed || only_rounds(module, each);
        });
    if (state.rows.size() < state.program->rows) state.rows.resize(state.program->rows);
    for (const Value value : state.program->constants) {
      for (uint32_t lane = 0; lane < cpu::kLanes; ++lane)
        state.row(value).set(lane, module[value].code == Code::Undefined
                                       ? Bounds::unknown(Doubt::Undefined)
                                       : Bounds());
    }
  }
  for (uint32_t row = 0; row < cpu::kOutputRows; ++row) state.rows[row].held = 0;
}

void Shadow::began(const Wave& wave, Mask /*lanes*/) {
  State& state = state_of(wave);
  state.written.fill(0);
  state.fates.fill({});
  state.lost = 0;
  state.memory.clear();
}

Bounds Shadow::output(const Wave& wave, uint32_t location, uint32_t lane) {
  const State& state = state_of(wave);
  if (has_lane(state.lost, lane)) return Bounds::unknown(state.fates[lane].doubt);
  if (!has_lane(state.written[location], lane)) return Bounds::unknown(Doubt::Undefined);
  const BoundsRow& row = state.rows[cpu::kOutputRows + location];
  Bounds found =
      has_lane(row.held, lane) ? row.at[lane] : Bounds::exactly(wave.output(location)[lane]);
  // The next stage may run on a thread that numbers its sources anew.
  found.trend = {};
  return found;
}

Fate Shadow::fate(const Wave& wave, uint32_t lane) {
  Fate found = state_of(wave).fates[lane];
  found.is_lost = has_lane(state_of(wave).lost, lane);
  return found;
}

Bounds Shadow::real_in(State& state, const Wave& wave, Value value, uint32_t lane) {
  const Bounds found = bounds_in(state, wave, value, lane);
  if (found.is_real || found.is_unknown() || wave.module()[value].width != ir::Width::Wide)
    return found.real();
  Bounds made = Bounds::of(std::bit_cast<double>(wave.row(value).wide(lane)));
  made.claim = found.claim;
  return made;
}

Bounds Shadow::across(State& state, At at, Value value, uint32_t source, Mask lanes) {
  if (has_lane(state.lost, source)) return Bounds::unknown(state.fates[source].doubt);
  if (!has_lane(lanes, source)) state.doubt(at.lane, Doubt::Undefined);
  return bounds_in(state, at.wave, value, source);
}

void Shadow::give(State& state, Wave& wave, Value value, uint32_t lane,
                  const Bounds& result) const {
  state.row(value).set(lane, result);
  start_trend(state.row(value).at[lane], precision);
  if (wave.module()[value].width == ir::Width::Wide) {
    if (result.is_real && result.is_point())
      wave.row(value).wide(lane) = std::bit_cast<uint64_t>(result.span.least);
  } else if (const std::optional<uint32_t> word = result.word()) {
    wave.row(value)[lane] = *word;
  }
}

Crossing Shadow::crossing_at(Choices& choices, State& state, At at) {
  const bool is_shared = state.is_shared[at.value];
  return {.choices = is_shared || !has_lane(at.wave.helpers(), at.lane) ? &choices : nullptr,
          .thread = at.wave.module().stage == Stage::Compute
                        ? at.wave.system(ir::System::IndexInGroup)[at.lane]
                        : at.lane,
          .is_shared = is_shared};
}

void Shadow::compute_floats(State& state, Wave& wave, Value value, Mask lanes) {
  const ir::Op& op = wave.module()[value];
  const bool is_relaxed = op.is_relaxed || state.is_all_relaxed;
  const bool gives_long = op.width == ir::Width::Wide && op.code >= Code::FToI;
  Arithmetic::Operation operation{
      .code = op.code, .has_twins = op.operands.size() > 1 && op.operands[0] == op.operands[1]};
  for (const uint32_t lane : Lanes{lanes}) {
    Doubt doubt{};
    uint32_t claim = 0;
    for (size_t index = 0; index < op.operands.size(); ++index) {
      Bounds& operand = operation.operands[index] = real_in(state, wave, op.operands[index], lane);
      // A GPU may just as well keep all 32 bits.
      if (is_relaxed) operand = in_halves(operand);
      doubt = either(doubt, operand.doubt);
      claim = joined_claims(claim, operand.claim);
    }
    operation.likeliest = wave.row(value)[lane] != 0;
    operation.crossing = crossing_at(choices, state, {wave, value, lane});
    Bounds result =
        doubt != Doubt::None ? Bounds::unknown(doubt)
        : gives_long
            ? (operation.operands[0].is_point() ? Bounds() : Bounds::unknown(Doubt::FloatBits))
        : is_relaxed ? in_halves(relaxed_.apply(operation))
                     : arithmetic_.apply(operation);
    if (!is_relaxed) follow_trends(operation, precision, result);
    if (result.may_be_nan && precision.leaves_undefined())
      result = Bounds::unknown(Doubt::Undefined);
    result.claim = claim;
    give(state, wave, value, lane, result);
  }
}

Bounds Shadow::narrowed(State& state, At at) {
  constexpr Channel kHalf{.type = ChannelType::Float, .bits = 16};
  constexpr int32_t kMostOptions = 8;
  const Bounds given = real_in(state, at.wave, at.op().operands[0], at.lane);
  const Bounds plain = Bounds::exactly(at.wave.row(at.value)[at.lane]);
  if (given.is_unknown()) return given;
  if (only_rounds(at.wave.module(), at.value)) {
    const Bounds made = in_halves(given);
    return made.is_point() ? plain : made;
  }
  const Ranks ranks = kHalf.stored(given, precision);
  if (given.may_be_nan || ranks.most - ranks.least >= kMostOptions)
    return Bounds::unknown(Doubt::FloatBits);
  const auto likeliest = static_cast<uint16_t>(plain.bits);
  const auto rank = static_cast<int32_t>(
      crossing_at(choices, state, at)
          .pick(ranks.least, ranks.most,
                std::clamp(kHalf.read(view_bytes(&likeliest, sizeof likeliest).data()).least,
                           ranks.least, ranks.most)));
  return Bounds::exactly(std::abs(rank) | (std::signbit(given.span.middle()) ? 0x8000 : 0));
}

Bounds Shadow::computed_integer(State& state, At at) {
  const auto& [wave, value, lane] = at;
  const ir::Op& op = at.op();
  const Bounds first = bounds_in(state, wave, op.operands[0], lane);
  if (op.code == Code::Select) {
    const std::optional<bool> truth = truth_of(first);
    if (!truth) return Bounds::unknown(either(first.doubt, Doubt::FloatBits));
    Bounds chosen = bounds_in(state, wave, op.operands[*truth ? 1 : 2], lane);
    chosen.claim = joined_claims(chosen.claim, first.claim);
    return chosen;
  }
  const Bounds second = bounds_in(state, wave, op.operands.back(), lane);
  const bool is_wide = wave.module()[op.operands[0]].width == ir::Width::Wide;
  Bounds made = Bounds::exactly(wave.row(value)[lane]);
  if (narrows(op.code)) {
    made = narrowed(state, at);
  } else if (op.code == Code::FromHalf && only_rounds(wave.module(), op.operands[0])) {
    made = first.word() ? made : first;
  } else if (!first.word() || !second.word()) {
    made = is_wide ? Bounds::unknown(either(either(first.doubt, second.doubt), Doubt::FloatBits))
                   : on_float_bits(op.code, first, second);
  } else if (op.code == Code::IToF || op.code == Code::UToF) {
    const uint64_t bits = wave.bits(op.operands[0], lane);
    made = arithmetic_.converted(op.code == Code::UToF ? static_cast<double>(bits)
                                 : is_wide ? static_cast<double>(static_cast<int64_t>(bits))
                                           : static_cast<int32_t>(bits));
  } else if (precision.leaves_undefined() &&
             is_undefined(op.code, wave.bits(op.operands.back(), lane), is_wide)) {
    made = Bounds::unknown(Doubt::Undefined);
  }
  made.claim = joined_claims(first.claim, second.claim);
  return made;
}

Bounds Shadow::exchanged(State& state, At at, Mask lanes) {
  const ir::Op& op = at.op();
  const auto from = [&](uint32_t source) {
    return across(state, at, op.operands[0], source, lanes);
  };
  if (op.code == Code::Derivative) {
    // A coarse one may be that of either row, or column.
    const auto slope = op.as<ir::Slope>();
    const uint32_t step = slope == ir::Slope::CoarseX || slope == ir::Slope::FineX ? 1 : 2;
    const auto between = [&](uint32_t lane) {
      const Bounds first = from(lane & ~step).real(), second = from(lane | step).real();
      return first.is_unknown()    ? first
             : second.is_unknown() ? second
             : op.is_relaxed || state.is_all_relaxed
                 ? relaxed_.difference(in_halves(second), in_halves(first))
                 : arithmetic_.difference(second, first);
    };
    return slope >= ir::Slope::FineX ? between(at.lane)
                                     : between(at.lane).with(between(at.lane ^ 3));
  }
  const uint32_t size = op.code == Code::QuadRead ? 4 : at.wave.wave_size();
  const Mask team = lanes & cpu::whole_runs(cpu::only_lane(at.lane), size);
  if (op.code != Code::QuadRead) state.doubt(at.lane, Doubt::Waves);
  if (op.code == Code::WaveFirst)
    return from(*Lanes{team & ~at.wave.helpers() ? team & ~at.wave.helpers() : team});
  const Bounds named = bounds_in(state, at.wave, op.operands.back(), at.lane);
  if (op.code <= Code::WaveRead)
    return named.word() ? from(at.lane / size * size + *named.word() % size)
                        : Bounds::unknown(Doubt::Waves);
  const auto how = op.as<ir::Combine>();
  const bool rounds =
      op.code != Code::WaveMatch && (how == ir::Combine::FAdd || how == ir::Combine::FMul);
  return rounds || !named.word() || ((state.row(op.operands[0]).held | state.lost) & team)
             ? Bounds::unknown(Doubt::Waves)
             : Bounds::exactly(at.wave.row(at.value)[at.lane]);
}

void Shadow::follow_condition(State& state, const Wave& wave, Value condition, Mask lanes) {
  const BoundsRow& row = state.row(condition);
  for (const uint32_t lane : Lanes{lanes & row.held}) {
    if (truth_of(row.at[lane]) != (wave.row(condition)[lane] != 0))
      state.lose(lane, either(row.at[lane].doubt, Doubt::FloatBits));
    state.fates[lane].claim = joined_claims(state.fates[lane].claim, row.at[lane].claim);
  }
}

void Shadow::use_stage(State& state, const Wave& wave, Value value, Mask lanes) {
  const ir::Op& op = wave.module()[value];
  if (const auto fixed =
          wave.module().constant(op.operands[0]) ? wave.location_of(op, 0) : std::nullopt) {
    if (op.code == Code::Input)
      return state.row(value).take(state.rows[cpu::kInputRows + *fixed], lanes);
    state.written[*fixed] |= lanes;
    return state.rows[cpu::kOutputRows + *fixed].take(state.row(op.operands[1]), lanes);
  }
  for (const uint32_t lane : Lanes{lanes}) {
    const std::optional<uint32_t> location = wave.location_of(op, lane);
    const Bounds row = bounds_in(state, wave, op.operands[0], lane);
    if (!location || !row.word()) {
      state.lose(lane, either(row.doubt, Doubt::Undefined));
    } else if (op.code == Code::Input) {
      state.row(value).take(state.rows[cpu::kInputRows + *location], cpu::only_lane(lane));
    } else {
      state.written[*location] |= cpu::only_lane(lane);
      state.rows[cpu::kOutputRows + *location].take(state.row(op.operands[1]),
                                                    cpu::only_lane(lane));
    }
  }
}

void Shadow::moved(const Wave& wave, const cpu::Move& move, Mask lanes) {
  State& state = state_of(wave);
  state.rows[move.to].take(state.row(move.from), lanes);
}

void Shadow::steer(Wave& wave, Value value, Mask running) {
  State& state = state_of(wave);
  const ir::Op& op = wave.module()[value];
  const Mask lanes = running & ~state.lost;
  if (op.code >= Code::Load && op.code < Code::Barrier && op.code != Code::Handle)
    return finish_access(state, wave, value, running);
  if (takes_floats(op.code)) return compute_floats(state, wave, value, lanes);
  if (ir::is_arithmetic(op.code) || op.code == Code::Handle) {
    const bool always = narrows(op.code) || op.code == Code::IToF || op.code == Code::UToF ||
                        ((divides(op.code) || shifts(op.code)) && precision.leaves_undefined());
    Mask held = always ? lanes : 0;
    for (const Value each : op.operands) held |= state.row(each).held;
    state.row(value).held &= ~lanes;
    for (const uint32_t lane : Lanes{held & lanes})
      give(state, wave, value, lane, computed_integer(state, {wave, value, lane}));
    return;
  }
  switch (op.code) {
    case Code::Phi:
      return state.row(value).take(state.rows[state.program->arrival_of(value)], lanes);
    case Code::Part:
      state.row(value).held &= ~lanes;
      for (const uint32_t lane : Lanes{lanes & parts_[1 - running_][op.place].held})
        give(state, wave, value, lane, parts_[1 - running_][op.place].at[lane]);
      return;
    case Code::System:
      if (op.place == std::to_underlying(ir::System::Lane) ||
          op.place == std::to_underlying(ir::System::LaneCount)) {
        for (const uint32_t lane : Lanes{lanes}) state.doubt(lane, Doubt::Waves);
      }
      return state.row(value).take(state.rows[cpu::kSystemRows + op.place], lanes);
    case Code::Input:
    case Code::Output: return use_stage(state, wave, value, lanes);
    case Code::Branch:
    case Code::Discard:
      return op.operands.empty() ? void() : follow_condition(state, wave, op.operands[0], lanes);
    default:
      for (const uint32_t lane : Lanes{op.width == ir::Width::None ? 0 : lanes}) {
        const bool crosses = op.code >= Code::Derivative && op.code <= Code::WavePrefix;
        give(state, wave, value, lane,
             crosses ? exchanged(state, {wave, value, lane}, running)
                     : Bounds::unknown(Doubt::Input));
      }
  }
}

}  // namespace fp::judge
