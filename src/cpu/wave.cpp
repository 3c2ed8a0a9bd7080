#include "cpu/wave.h"

#include <algorithm>

#include "base/error.h"

namespace fp::cpu {

using ir::Code;
using ir::System;

constexpr uint64_t kRoundsInTurn = 1024;

void Call::check_time() const {
  if (is_late())
    unknowable("it takes the CPU more than {} s; --watchdog allows more", time_limit.count());
}

void Wave::load(const Shader& shader, size_t function, const Call& call) {
  const Pace pace = call.watcher ? call.watcher->pace() : Pace::Fast;
  shader_ = &shader;
  program_ = &shader.program(function, pace);
  call_ = &call;
  stepper_ = pace == Pace::Stepwise ? call.watcher : nullptr;
  for (ShelfPlace& each : shelves_) each.entries = 0;
  group_memory = {};
  payload = {};
  host = nullptr;
  const auto [last_program, last_call] = std::exchange(loaded_, {});
  if (last_program != program_->serial) {
    if (rows_.size() < program_->rows) rows_.resize(program_->rows);
    for (const ir::Value value : program_->constants) {
      Row& row = rows_[program_->row_of[value]];
      if (module()[value].width == ir::Width::Word) row.fill(module()[value].bits);
      for (uint32_t lane = 0; module()[value].width == ir::Width::Wide && lane < kLanes; ++lane)
        row.wide(lane) = module()[value].bits;
    }
  }
  if (last_program != program_->serial || last_call != call.serial) {
    wave_size_ = std::min(std::max(call.wave_size, module().wave_sizes[0]), module().wave_sizes[1]);
    if (wave_size_ > kLanes || wave_size_ < 4 || !std::has_single_bit(wave_size_))
      unknowable("the CPU lacks waves of {} lanes", wave_size_);
    for (uint32_t row = kSystemRows; row < kInputRows; ++row) rows_[row].fill(0);
    system(System::LaneCount).fill(wave_size_);
    for (uint32_t lane = 0; lane < kLanes; ++lane)
      system(System::Lane)[lane] = lane & (wave_size_ - 1);
    handles_.clear();
    handle_places_.clear();
    // No one thread runs the prelude, so none is told of it.
    const Call unwatched{.bindings = call.bindings};
    call_ = &unwatched;
    active_ = alive_ = first_lanes(kLanes);
    helpers_ = active_;
    next_step_ = 0;
    const Flushing flushing(!module().keeps_denormals);
    run_steps(program_->prelude);
    call_ = &call;
  }
  loaded_ = {program_->serial, call.serial};
}

void Wave::start(Mask lanes, Mask helpers) {
  waiting_.assign(program_->blocks.size(), 0);
  if (!waiting_.empty()) waiting_[0] = lanes;
  alive_ = lanes;
  helpers_ = helpers;
  active_ = block_ = next_step_ = steps_ = rounds_ = 0;
  for (const ir::Element& each : module().outputs) {
    for (uint32_t i = 0; i < 4; ++i) rows_[kOutputRows + each.location / 4 * 4 + i].fill(0);
  }
  const Bytes& first = shader_->first_private;
  private_memory_.resize(first.size() * kLanes);
  for (const uint32_t lane : Lanes{first.empty() ? 0 : lanes})
    std::ranges::copy(first, &private_memory_[lane * first.size()]);
  if (call_->watcher) call_->watcher->began(*this, lanes);
}

void Wave::run_all(Mask lanes, Mask helpers) {
  start(lanes, helpers);
  while (run() != Stop::Ended) continue;
}

Wave::Stop Wave::run() {
  const Flushing flushing(!module().keeps_denormals);
  while (block_ < waiting_.size()) {
    if (next_step_ == 0) active_ = std::exchange(waiting_[block_], 0) & alive_;
    if (active_ != 0) {
      if (stepper_ && next_step_ == 0) [[unlikely]]
        stepper_->entered(*this, active_);
      if (!run_steps(program_->blocks[block_].steps)) return Stop::AtBarrier;
      leave_block();
    }
    next_step_ = 0;
    // Another wave of the group may be what this one waits for.
    if (go_round() && ++rounds_ % kRoundsInTurn == 0) return Stop::Yielded;
  }
  if (call_->watcher) call_->watcher->ended(*this);
  return Stop::Ended;
}

bool Wave::run_steps(std::span<const Step> steps) {
  Row* const rows = rows_.data();
  const bool is_partial = active_ != alive_;
  steps_ += steps.size() - next_step_;
  for (const Step& step : steps.subspan(next_step_)) {
    const bool keeps_others = is_partial && step.outlives_block;
    Row* const result = rows + (keeps_others ? kSpareRows : step.result);
    if (step.kernel) {
      step.kernel(result, rows + step.operands[0], rows + step.operands[1],
                  rows + step.operands[2]);
    } else if (const ir::Op& op = module()[step.value];
               op.code == Code::Barrier && (op.mode & ir::kWaitsForGroup)) {
      if (stepper_) stepper_->steer(*this, step.value, active_);
      next_step_ = &step - steps.data() + 1;
      return false;
    } else {
      run_other(step, op, result);
    }
    if (keeps_others && module()[step.value].width != ir::Width::None)
      copy_lanes(rows + step.result, result, active_, module()[step.value].width);
    if (stepper_) [[unlikely]]
      stepper_->steer(*this, step.value, active_);
  }
  return true;
}

void Wave::run_other(const Step& step, const ir::Op& op, Row* result) {
  constexpr Mask kAll = first_lanes(kLanes);
  switch (op.code) {
    case Code::Phi: return copy_lanes(result, &rows_[step.operands[0]], kAll, op.width);
    case Code::Part: return copy_lanes(result, &rows_[kPartRows + op.place], kAll, op.width);
    case Code::Name:
    case Code::Barrier:
    case Code::Branch: return;
    case Code::Opaque:
      if (active_ & ~helpers_) unknowable("the CPU lacks {}", module().lacks[op.place]);
      return;
    case Code::System:
      if (op.place != std::to_underlying(System::IsHelper))
        return copy_lanes(result, &rows_[step.operands[1]], kAll, op.width);
      for (uint32_t lane = 0; lane < kLanes; ++lane)
        (*result)[lane] = has_lane(helpers_, lane) ? UINT32_MAX : 0;
      return;
    case Code::Derivative:
    case Code::QuadRead:
    case Code::WaveRead:
    case Code::WaveFirst: return read_across(op, *result);
    case Code::WaveMatch:
    case Code::WaveReduce:
    case Code::WavePrefix: return reduce_across(op, *result);
    case Code::Fetch:
    case Code::Put: return use_shelf(op, *result);
    case Code::Discard: return discard(lanes_set_in(row(op.operands[0])) & active_);
    case Code::Handle: return make_handles(op, *result);
    default:
      return op.code < Code::Load ? use_stage(op, *result)
                                  : access_memory(*this, step.value, result);
  }
}

void Wave::leave_block() {
  const ir::Block& block = program_->function.blocks[block_];
  const Mask taken =
      block.next.size() == 2 ? lanes_set_in(row(module()[block.ops.back()].operands[0])) : active_;
  if (block.next.empty()) alive_ &= ~active_;
  for (size_t edge = 0; edge < block.next.size(); ++edge) {
    const Mask lanes = active_ & (edge == 0 ? taken : ~taken);
    if (lanes == 0) continue;
    // No other lane's value is lost if none waits there.
    const Mask copied = waiting_[block.next[edge]] == 0 ? first_lanes(kLanes) : lanes;
    waiting_[block.next[edge]] |= lanes;
    for (const Move& move : program_->blocks[block_].moves[edge]) {
      copy_lanes(&rows_[move.to], &row(move.from), copied, module()[move.phi].width);
      if (stepper_) [[unlikely]]
        stepper_->moved(*this, move, lanes);
    }
  }
}

// Moves on to the next block, or back to the start of a loop.
bool Wave::go_round() {
  // A helper may lack what would end its loop, such as an atomic's result.
  constexpr uint64_t kRoundsForHelpers = 4096;
  for (const uint32_t start : program_->function.blocks[block_].repeats) {
    const Mask lanes = waiting_[start] & alive_;
    if (lanes == 0 || (rounds_ > kRoundsForHelpers && (lanes & ~helpers_) == 0)) continue;
    if (steps_ > kMostSteps || (rounds_ % kRoundsInTurn == kRoundsInTurn - 1 && call_->is_late())) {
      if (call_->watcher) call_->watcher->ran_too_long(*this, start, lanes);
      call_->check_time();
      unknowable("a shader's loop has not ended after {} steps", kMostSteps);
    }
    if (stepper_) stepper_->repeated(*this, start, lanes);
    steps_ += block_ - start;
    block_ = start;
    return true;
  }
  ++block_;
  return false;
}

// A pixel goes on as a helper for as long as another of its quad needs it.
void Wave::discard(Mask lanes) {
  if (lanes == 0) return;
  helpers_ |= lanes;
  alive_ &= whole_runs(~helpers_ & alive_, 4) | ~whole_runs(lanes, 4);
}

void Wave::make_handles(const ir::Op& op, Row& result) {
  const Row& indices = row(op.operands[0]);
  std::optional<std::pair<uint32_t, uint32_t>> last;
  for (const uint32_t lane : Lanes{active_}) {
    if (!last || last->first != indices[lane]) {
      const auto [known, is_new] =
          handle_places_.try_emplace(uint64_t{op.place} << 32 | indices[lane], handles_.size());
      if (is_new)
        handles_.push_back(
            {&call_->bindings->view(module().stage, module().resources[op.place], indices[lane]),
             op.place, indices[lane]});
      last = {indices[lane], known->second};
    }
    result[lane] = last->second;
  }
}

Wave::Handle Wave::handle(ir::Value value, uint32_t lane) const {
  static const View nothing;
  return row(value)[lane] < handles_.size() ? handles_[row(value)[lane]] : Handle{.view = &nothing};
}

Invocation Wave::invocation(uint32_t lane) const {
  Invocation who{.stage = module().stage,
                 .instance = system(System::Instance)[lane],
                 .primitive = system(System::Primitive)[lane],
                 .sample = system(System::Sample)[lane]};
  for (uint32_t axis = 0; axis < who.id.size(); ++axis)
    who.id[axis] = system(System::Thread + axis)[lane];
  return who;
}

}  // namespace fp::cpu
