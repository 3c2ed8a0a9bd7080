#include "watch/tracer.h"

#include "base/text.h"

namespace fp::watch {

using ir::Code;

bool Tracer::is_wanted(const Invocation& thread) const {
  return thread.stage == query_.stage && thread.id == query_.id &&
         query_.instance.value_or(thread.instance) == thread.instance &&
         query_.primitive.value_or(thread.primitive) == thread.primitive;
}

void Tracer::began(const cpu::Wave& wave, cpu::Mask lanes) {
  if (wave.module().stage != query_.stage) return;
  std::optional<uint32_t> found;
  // A pixel has a lane for each sample only if its shader runs for each.
  for (const uint32_t lane : cpu::Lanes{lanes & ~wave.helpers()}) {
    if (is_wanted(wave.invocation(lane)) &&
        (!found || (query_.stage == Stage::Pixel && wave.invocation(lane).sample == query_.sample)))
      found = lane;
  }
  if (!found) return;
  const uint32_t lane = *found;
  const Invocation thread = wave.invocation(lane);
  // A hull shader's first thread goes on with the patch's function.
  const bool goes_on = state_ == State::Ended && query_.stage == Stage::Hull &&
                       thread == trace_.thread &&
                       &wave.program().function != wave.module().functions.data();
  if (state_ != State::Waiting && query_.stage != Stage::Pixel && !goes_on) return;
  state_ = State::Running;
  wave_ = &wave;
  shader_ = &wave.shader();
  lane_ = lane;
  instruction_.reset();
  if (goes_on) return;
  shown_ = lanes & cpu::whole_runs(cpu::only_lane(lane),
                                   query_.stage == Stage::Pixel ? 4 : wave.wave_size());
  trace_ = {.shader = shader_->hash,
            .thread = thread,
            .lane = static_cast<uint32_t>(std::popcount(shown_ & cpu::first_lanes(lane))),
            .wave_size = wave.wave_size(),
            .shows_order = shader_->shows_order};
  for (const uint32_t other : cpu::Lanes{shown_}) trace_.lanes.push_back(wave.invocation(other));
  lane_values_ = emitted_ = 0;
  outputs_.clear();
  written_.clear();
  add_inputs(lanes);
}

void Tracer::add_inputs(cpu::Mask lanes) {
  const ir::Module& module = wave_->module();
  if (module.stage == Stage::Vertex || module.stage == Stage::Pixel) {
    for (uint32_t location = 0; location < ir::kLocations; ++location) {
      const std::optional<NamedValue> named = name_at(module.inputs, location);
      if (named && wave_->program().inputs[location])
        trace_.inputs.push_back(filled(*named, wave_->input(location), lanes));
    }
  }
  if (module.stage < Stage::Compute) return;
  for (const auto& [first, name] : {std::pair(ir::System::Thread, "SV_DispatchThreadID"),
                                    {ir::System::Group, "SV_GroupID"},
                                    {ir::System::ThreadInGroup, "SV_GroupThreadID"}}) {
    for (uint32_t axis = 0; axis < 3; ++axis)
      trace_.inputs.push_back(
          filled({.name = text("{}.{}", name, "xyz"[axis]), .number = ir::Number::Uint},
                 wave_->system(first + axis), lanes));
  }
}

NamedValue Tracer::filled(NamedValue named, const cpu::Row& row, cpu::Mask lanes) {
  const auto bits = [&](uint32_t lane) { return named.is_wide ? row.wide(lane) : row[lane]; };
  named.bits = bits(lane_);
  if (!query_.with_lanes || (lane_values_ += std::popcount(shown_)) > kMostTracedLanes)
    return named;
  for (const uint32_t lane : cpu::Lanes{shown_})
    named.lanes.push_back(cpu::has_lane(lanes, lane) ? std::optional(bits(lane)) : std::nullopt);
  return named;
}

TracedStep* Tracer::step_for(const ir::Op& op) {
  if (std::exchange(instruction_, op.instruction) != op.instruction &&
      ++trace_.all_steps <= kMostTracedSteps)
    trace_.steps.push_back({.instruction = op.instruction});
  return trace_.all_steps <= kMostTracedSteps ? &trace_.steps.back() : nullptr;
}

void Tracer::add_output(const ir::Op& op, cpu::Mask lanes) {
  const ir::Module& module = wave_->module();
  const bool is_put = op.code == Code::Put;
  const auto shelf = op.as<ir::Shelf>();
  const uint32_t location = wave_->location_of(op, lane_).value_or(ir::kLocations);
  const bool is_own = !is_put || shelf <= ir::Shelf::MeshPrimitives;
  NamedValue named =
      is_own
          ? name_at(is_put && (shelf == ir::Shelf::Patch || shelf == ir::Shelf::MeshPrimitives)
                        ? module.patch
                        : module.outputs,
                    location)
                .value_or(NamedValue{.name = text("output {}", location)})
          : NamedValue{.name = text("{}.{}", shelf == ir::Shelf::MeshIndices ? "indices" : "counts",
                                    "xyzw"[location % 4]),
                       .number = ir::Number::Uint};
  if (module.stage == Stage::Geometry ||
      (is_put && shelf != ir::Shelf::Patch && shelf != ir::Shelf::MeshCounts))
    named.name.insert(std::min(named.name.find('.'), named.name.size()),
                      text("[{}]", is_put ? wave_->row(op.operands[1])[lane_] : emitted_));
  named.in_source = true;
  named = filled(std::move(named), wave_->row(op.operands.back()), lanes);
  if (TracedStep* step = step_for(op)) step->values.push_back(named);
  const auto [known, is_new] = outputs_.try_emplace(named.name, trace_.outputs.size());
  if (is_new && outputs_.size() > kMostTracedSteps) return void(outputs_.erase(known));
  (is_new ? trace_.outputs.emplace_back() : trace_.outputs[known->second]) = std::move(named);
}

void Tracer::ran(const cpu::Wave& wave, ir::Value value, cpu::Mask lanes) {
  if (&wave != wave_ || state_ != State::Running || !cpu::has_lane(lanes, lane_)) return;
  const ir::Module& module = wave.module();
  const ir::Op& op = module[value];
  if (op.code == Code::Phi) return;
  if (op.code == Code::Output || op.code == Code::Put) return add_output(op, lanes);
  emitted_ += op.code == Code::Emit;
  TracedStep* const step = step_for(op);
  if (step && op.code == Code::Name && module[op.operands[0]].code != Code::Handle) {
    const auto& [name, number, in_source] = module.listing.labels[op.place];
    const ir::Value named = op.operands[0];
    step->values.push_back(
        filled({.name = name,
                .number = number == ir::Number::Bits ? number_of(module, named) : number,
                .is_wide = module[named].width == ir::Width::Wide,
                .in_source = in_source},
               wave.row(named), lanes));
  }
  // What a discarded pixel does for its neighbours is not its own run.
  if (op.code == Code::Discard && cpu::has_lane(wave.helpers(), lane_)) ended(wave);
}

void Tracer::touched(const cpu::Wave& wave, ir::Value value, uint32_t lane,
                     const cpu::Touch& touch) {
  if (&wave != wave_ || state_ != State::Running || lane != lane_) return;
  if (touch.view && touch.view->is_ours) return;
  const MemoryUse use = use_for(wave, value, lane, touch);
  const auto is_same = [&](const MemoryUse& each) {
    return std::tie(each.kind, each.access, each.index, each.offset, each.place, each.name) ==
           std::tie(use.kind, use.access, use.index, use.offset, use.place, use.name);
  };
  if (TracedStep* step = step_for(wave.module()[value]);
      step && std::ranges::none_of(step->uses, is_same))
    step->uses.push_back(use);
  if (!use.place || !touch.changes()) return;
  if (written_.size() == kMostWitnesses && !written_.contains(*use.place)) {
    trace_.note = text("only its first {} writes are listed and compared", kMostWitnesses);
    return;
  }
  Witness& left = written_[*use.place] = {.use = use};
  if (touch.kind != cpu::Touch::Kind::Write) {
    left.note = "an atomic's result depends on other threads";
    return;
  }
  left.bytes.assign(touch.written, touch.written + touch.size);
  left.format = format_of(wave, value, lane, touch);
}

void Tracer::ended(const cpu::Wave& wave) {
  if (&wave == wave_) state_ = State::Ended;
}

std::optional<ShaderTrace> Tracer::take() {
  if (std::exchange(state_, State::Waiting) == State::Waiting) return std::nullopt;
  wave_ = nullptr;
  for (Witness& each : written_ | std::views::values) trace_.witnesses.push_back(std::move(each));
  return std::move(trace_);
}

}  // namespace fp::watch
