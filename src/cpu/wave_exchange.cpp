// The methods of Wave by which a lane reaches other lanes, and the stages around it.
#include <algorithm>

#include "cpu/scalar_math.h"
#include "cpu/wave.h"

namespace fp::cpu {
namespace {

// What a combination leaves as it is.
uint64_t neutral_for(ir::Combine how, bool is_wide) {
  switch (how) {
    case ir::Combine::Mul: return 1;
    case ir::Combine::FMul:
      return is_wide ? std::bit_cast<uint64_t>(1.0) : std::bit_cast<uint32_t>(1.0F);
    case ir::Combine::And: return UINT64_MAX;
    default: return 0;
  }
}

void set_lane(Row& row, uint32_t lane, uint64_t bits, ir::Width width) {
  if (width == ir::Width::Wide) {
    row.wide(lane) = bits;
  } else {
    row[lane] = bits;
  }
}

}  // namespace

std::optional<uint32_t> Wave::location_of(const ir::Op& op, uint32_t lane) const {
  const uint64_t location = op.place + uint64_t{row(op.operands[0])[lane]} * 4;
  return location < ir::kLocations ? std::optional<uint32_t>(location) : std::nullopt;
}

void Wave::use_stage(const ir::Op& op, Row& result) {
  using enum ir::Code;
  const auto operand = [&](size_t index, uint32_t lane) { return row(op.operands[index])[lane]; };
  if (active_ == 0) return;
  if (op.code == Output && module().constant(op.operands[0])) {
    const Mask lanes = active_;
    if (const auto location = location_of(op, 0))
      copy_lanes(&rows_[kOutputRows + *location], &row(op.operands[1]), lanes, ir::Width::Word);
  } else if (op.code == Input || op.code == Output || op.code == Evaluate) {
    for (const uint32_t lane : Lanes{active_}) {
      const std::optional<uint32_t> location = location_of(op, lane);
      if (op.code == Output && location) rows_[kOutputRows + *location][lane] = operand(1, lane);
      if (op.code == Input) result[lane] = location ? input(*location)[lane] : 0;
      if (op.code == Evaluate)
        result[lane] = location && host ? host->evaluate(lane, *location, op.as<ir::Evaluation>(),
                                                         operand(1, lane), operand(2, lane))
                                        : 0;
    }
  } else if (host && op.code == DispatchMesh) {
    const uint32_t lane = *Lanes{active_};
    const ir::Variable& variable = module().variables[op.place];
    const ByteView memory =
        variable.space == ir::Space::Group ? group_memory
        : variable.space == ir::Space::Private
            ? ByteView(private_memory_).subspan(lane * shader_->first_private.size())
        : variable.space == ir::Space::Table ? shader_->tables
                                             : ByteView();
    const ByteView own =
        memory.empty() ? memory : memory.subspan(shader_->offsets[op.place], variable.bytes);
    host->dispatch_mesh({operand(0, lane), operand(1, lane), operand(2, lane)},
                        own.subspan(std::min<size_t>(operand(3, lane), own.size())));
  } else if (host) {
    op.code == Emit ? host->emit(*this, op.place, active_) : host->cut(op.place, active_);
  }
}

void Wave::use_shelf(const ir::Op& op, Row& result) {
  const ShelfPlace& place = shelves_[op.mode];
  for (const uint32_t lane : Lanes{active_}) {
    const uint32_t entry = row(op.operands[1])[lane];
    const uint32_t location = location_of(op, lane).value_or(UINT32_MAX);
    const bool is_inside = entry < place.entries && location < place.stride;
    uint32_t* const word =
        !is_inside
            ? nullptr
            : place.first[lane] +
                  size_t{place.indices[lane] ? place.indices[lane][entry] : entry} * place.stride +
                  location;
    if (op.code == ir::Code::Fetch) result[lane] = word ? *word : 0;
    if (op.code == ir::Code::Put && word) *word = row(op.operands[2])[lane];
  }
}

void Wave::read_across(const ir::Op& op, Row& result) const {
  const ir::Value value = op.operands[0];
  if (op.code == ir::Code::Derivative) {
    const auto slope = op.as<ir::Slope>();
    const uint32_t step = slope == ir::Slope::CoarseX || slope == ir::Slope::FineX ? 1 : 2;
    const uint32_t kept = slope >= ir::Slope::FineX ? ~step : ~3U;
    const Row& values = row(value);
    for (uint32_t lane = 0; lane < kLanes; ++lane)
      result[lane] =
          std::bit_cast<uint32_t>(values.real((lane & kept) + step) - values.real(lane & kept));
    return;
  }
  const Mask counted = module().waves_have_helpers ? active_ : active_ & ~helpers_;
  const uint32_t run = op.code == ir::Code::QuadRead ? 4 : wave_size_;
  for (const uint32_t lane : Lanes{active_}) {
    const uint32_t first = lane & ~(run - 1);
    const Mask others = counted >> first & first_lanes(run);
    if (op.code == ir::Code::WaveFirst && !others) {  // Among helpers alone, drivers give zero.
      set_lane(result, lane, 0, op.width);
      continue;
    }
    const uint32_t source =
        first +
        (op.code == ir::Code::WaveFirst ? *Lanes{others} : row(op.operands[1])[lane] & (run - 1));
    // What an idle lane holds is undefined. With its own value, a vote leaves that lane out.
    set_lane(result, lane, bits(value, has_lane(active_, source) ? source : lane), op.width);
  }
}

void Wave::reduce_across(const ir::Op& op, Row& result) const {
  const ir::Value value = op.operands[0];
  const bool is_wide = op.width == ir::Width::Wide;
  const Mask counted = module().waves_have_helpers ? active_ : active_ & ~helpers_;
  Mask last_lanes = 0;
  uint64_t sum = 0;
  for (const uint32_t lane : Lanes{active_}) {
    const uint32_t first = lane & ~(wave_size_ - 1);
    Mask lanes = counted & first_lanes(wave_size_) << first;
    if (op.code == ir::Code::WaveMatch) {
      sum = 0;
      for (const uint32_t other : Lanes{lanes})
        sum |= bits(value, other) == bits(value, lane) ? only_lane(other - first) : 0;
    } else {
      lanes &= row(op.operands[1]).wide(lane) << first &
               (op.code == ir::Code::WavePrefix ? first_lanes(lane) : lanes);
      // Most lanes have the sum of the lane before, or that and one more.
      if (last_lanes == 0 || (lanes & first_lanes(std::bit_width(last_lanes))) != last_lanes) {
        last_lanes = lanes & -lanes;
        sum = lanes ? bits(value, *Lanes{lanes}) : neutral_for(op.as<ir::Combine>(), is_wide);
      }
      for (const uint32_t other : Lanes{lanes & ~last_lanes})
        sum = combine(op.as<ir::Combine>(), sum, bits(value, other), is_wide);
      last_lanes = lanes;
    }
    set_lane(result, lane, sum, op.width);
  }
}

}  // namespace fp::cpu
