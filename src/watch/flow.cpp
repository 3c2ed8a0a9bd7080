#include "watch/flow.h"

#include "ir/branch_joins.h"

namespace fp::watch {

using cpu::Lanes;
using cpu::Mask;
using ir::Code;

void Flow::began(const cpu::Wave& wave, Mask lanes) {
  State& state = state_of(wave);
  state.program = &wave.program();
  const auto [joins, is_new] = joins_.try_emplace(state.program);
  if (is_new) {
    std::vector<std::vector<size_t>> next;
    for (const ir::Block& block : state.program->function.blocks)
      next.emplace_back(block.next.begin(), block.next.end());
    joins->second = branch_joins(next);
  }
  state.joins = &joins->second;
  state.followed = lanes;
  state.rows.resize(state.program->rows);
  for (TagRow& row : state.rows) row.tagged = 0;
  for (const uint32_t lane : Lanes{std::exchange(state.in_branch, 0)}) state.branches[lane].clear();
  state.kept.tagged = 0;
  state.memory.clear();
}

Tag Flow::of_all(State& state, std::span<const ir::Value> values, uint32_t lane) {
  Tag tag = 0;
  for (const ir::Value each : values) tag = join(tag, state.row(each)[lane]);
  return tag;
}

Tag Flow::of_operands(State& state, At at, Mask lanes) {
  const auto& [wave, value, lane] = at;
  const std::vector<ir::Value>& operands = at.op().operands;
  const auto across = [&](Mask others) {
    Tag tag = join(of_all(state, std::span(operands).subspan(1), lane),
                   at.op().code >= Code::WaveFirst ? state.control(lane) : 0);
    for (const uint32_t other : Lanes{others & state.row(operands[0]).tagged})
      tag = join(tag, state.row(operands[0])[other]);
    return tag;
  };
  const auto run_of = [&](uint32_t size) { return cpu::whole_runs(cpu::only_lane(lane), size); };
  const auto named_lane = [&](uint32_t size) {
    return cpu::only_lane(lane / size * size + wave.row(operands[1])[lane] % size);
  };
  switch (at.op().code) {
    case Code::Select:
      return join(state.row(operands[0])[lane],
                  state.row(operands[wave.row(operands[0])[lane] ? 1 : 2])[lane]);
    case Code::And:
      // A mask of zeroes is how DXBC often leaves a value out.
      for (const ir::Value each : operands) {
        if (wave.bits(each, lane) == 0 && state.row(each)[lane] == 0) return 0;
      }
      return of_all(state, operands, lane);
    case Code::Derivative: return across(run_of(4));
    case Code::QuadRead: return across(named_lane(4));
    case Code::WaveRead: return across(named_lane(wave.wave_size()));
    case Code::WaveFirst: return across(cpu::only_lane(*Lanes{lanes & run_of(wave.wave_size())}));
    case Code::WaveMatch:
    case Code::WaveReduce: return across(lanes & run_of(wave.wave_size()));
    case Code::WavePrefix: return across(lanes & run_of(wave.wave_size()) & cpu::first_lanes(lane));
    default: return of_all(state, operands, lane);
  }
}

void Flow::entered(const cpu::Wave& wave, Mask lanes) {
  State& state = state_of(wave);
  for (const uint32_t lane : Lanes{lanes & state.in_branch}) {
    std::vector<OpenBranch>& open = state.branches[lane];
    open.erase(std::ranges::find(open, wave.block(), &OpenBranch::join), open.end());
    if (open.empty()) state.in_branch &= ~cpu::only_lane(lane);
  }
}

void Flow::branch(State& state, const cpu::Wave& wave, ir::Value condition, Mask lanes) {
  const size_t meeting = (*state.joins)[wave.block()];
  for (const uint32_t lane : Lanes{lanes & state.row(condition).tagged}) {
    const Tag tag = join(state.control(lane), state.row(condition)[lane]);
    std::vector<OpenBranch>& open = state.branches[lane];
    open.erase(std::ranges::find(open, meeting, &OpenBranch::join), open.end());
    open.push_back({.join = meeting, .tag = tag});
    state.in_branch |= cpu::only_lane(lane);
  }
}

void Flow::give_results(State& state, const cpu::Wave& wave, ir::Value value, Mask lanes) {
  const ir::Op& op = wave.module()[value];
  TagRow& result = state.row(value);
  const auto take = [&](const TagRow& from) {
    result.tagged &= ~lanes;
    for (const uint32_t lane : Lanes{lanes & from.tagged}) result.set(lane, from[lane]);
  };
  if (op.code == Code::Phi) return take(state.rows[state.program->arrival_of(value)]);
  if (op.code == Code::Part) return take(parts_[op.place]);
  if (op.code == Code::Load || op.code == Code::ConstantLoad || op.code == Code::Counter ||
      ir::is_atomic(op.code))
    return take(parts_[0]);
  Mask tagged = 0;
  for (const ir::Value each : op.operands) tagged |= state.row(each).tagged;
  const bool is_given = op.code >= Code::Input && op.code <= Code::Fetch;
  if (is_given || (tagged != 0 && op.code >= Code::Derivative && op.code <= Code::WavePrefix))
    tagged = lanes;
  const Mask new_nans = lanes_making_nan(wave, value);
  const ir::Number number = ir::number_given_by(op.code);
  const Mask numbers = tagged == 0 || number == ir::Number::Bits ? 0
                       : number == ir::Number::Float             ? ~lanes_with_nan(wave, value)
                                                                 : lanes;
  result.tagged &= ~lanes;
  for (const uint32_t lane : Lanes{lanes & (tagged | new_nans)}) {
    const At at{wave, value, lane};
    const Tag tag = join(of_operands(state, at, lanes), is_given ? given(at) : 0);
    result.set(lane, cpu::has_lane(new_nans, lane)              ? made_nan(at, tag)
                     : tag != 0 && cpu::has_lane(numbers, lane) ? made_number(tag)
                                                                : tag);
  }
}

void Flow::ran(const cpu::Wave& wave, ir::Value value, Mask lanes) {
  State& state = state_of(wave);
  if ((lanes &= state.followed) == 0) return;
  const ir::Op& op = wave.module()[value];
  if (op.width != ir::Width::None) give_results(state, wave, value, lanes);
  if (op.code < Code::Output) return;
  if (op.code >= Code::Load && op.code < Code::Barrier) {
    // One that reached nothing still rests on its operands.
    for (const uint32_t lane :
         Lanes{op.code >= Code::BufferLoad && !ir::has_effect(op.code) ? lanes & ~touched_ : 0}) {
      const Tag tag = of_all(state, op.operands, lane);
      for (TagRow& part : parts_) part.set(lane, tag);
    }
    touched_ = 0;
  } else if (op.code == Code::Branch) {
    if (!op.operands.empty()) branch(state, wave, op.operands[0], lanes);
  } else if (op.code == Code::Discard) {
    for (const uint32_t lane : Lanes{lanes & (state.row(op.operands[0]).tagged | state.in_branch)})
      state.kept.set(
          lane, join(state.kept[lane], join(state.row(op.operands[0])[lane], state.control(lane))));
  } else if (op.code == Code::Output || op.code == Code::Put) {
    const std::span all(op.operands);
    for (const uint32_t lane : Lanes{lanes & ~wave.helpers()})
      output({wave, value, lane}, state.row(all.back())[lane],
             join(of_all(state, all.first(all.size() - 1), lane), state.control(lane)));
  }
}

void Flow::moved(const cpu::Wave& wave, const cpu::Move& move, Mask lanes) {
  State& state = state_of(wave);
  TagRow& arrival = state.rows[move.to];
  arrival.tagged &= ~lanes;
  for (const uint32_t lane : Lanes{lanes & (state.row(move.from).tagged | state.in_branch)})
    arrival.set(lane, join(state.row(move.from)[lane], state.control(lane)));
}

void Flow::touched(const cpu::Wave& wave, ir::Value value, uint32_t lane, const cpu::Touch& touch) {
  State& state = state_of(wave);
  if (!cpu::has_lane(state.followed, lane)) return;
  const At at{wave, value, lane};
  const ir::Op& op = at.op();
  const bool is_first =
      !cpu::has_lane(std::exchange(touched_, touched_ | cpu::only_lane(lane)), lane);
  const size_t part = part_of(wave, op, lane, touch);
  auto& memory = touch.view || wave.module().variables[op.place].space != ir::Space::Private
                     ? shared_
                     : state.memory;
  const bool remembers = touch.bytes && (!touch.view || remembers_resources_);
  const std::span stored = stored_by(op);
  Tag tag = of_all(state, std::span(op.operands).first(op.operands.size() - stored.size()), lane);
  if (touch.kind != cpu::Touch::Kind::Write) {
    const auto known = remembers ? memory.find(touch.bytes) : memory.end();
    tag = join(
        tag, read(at, touch, known == memory.end() ? std::nullopt : std::optional(known->second)));
    if (op.code == Code::Sample && !is_first) tag = join(tag, parts_[0][lane]);
    for (TagRow& each : op.code == Code::Sample || op.code == Code::TexelLoad
                            ? std::span(parts_).first(4)
                            : std::span(parts_).subspan(part, 1))
      each.set(lane, tag);
    if (touch.kind == cpu::Touch::Kind::Read) return;
  }
  const Tag own =
      stored.empty()
          ? 0
          : of_all(state, op.code == Code::BufferStore ? stored.subspan(part, 1) : stored, lane);
  const Tag way = join(tag, state.control(lane));
  for (uint32_t at_byte = 0; remembers && at_byte < touch.size; at_byte += kWord)
    memory[touch.bytes + at_byte] = join(own, way);
  written(at, touch, own, way);
}

}  // namespace fp::watch
