// Lowers the instructions by which the lanes of a subgroup reach each other.
#include <cmath>

#include "vulkan/shader/lowering.h"

namespace fp::vk::spirv {
namespace {

using ir::Combine;

class SubgroupOperation {
 public:
  // Those of the first extensions have no scope.
  SubgroupOperation(const Step& s, bool has_scope) : s_(s), b_(s.b), first_(has_scope) {}

  std::optional<Parts> run() {
    using enum Op;
    const Op op = s_.each.op;
    if (op >= OpGroupNonUniformIAdd && op <= OpGroupNonUniformLogicalXor) return arithmetic();
    switch (op) {
      case OpGroupNonUniformElect: return Parts{is_as_first(lane(), Code::Eq)};
      case OpGroupNonUniformAll:
      case OpSubgroupAllKHR: return Parts{reduced(Combine::And, in(0)[0])};
      case OpGroupNonUniformAny:
      case OpSubgroupAnyKHR: return Parts{reduced(Combine::Or, in(0)[0])};
      case OpGroupNonUniformAllEqual:
      case OpSubgroupAllEqualKHR: return Parts{all_equal(in(0))};
      case OpGroupNonUniformBroadcastFirst:
      case OpSubgroupFirstInvocationKHR: return from_lane(Code::WaveFirst, {});
      case OpGroupNonUniformBroadcast:
      case OpGroupNonUniformShuffle:
      case OpSubgroupReadInvocationKHR: return from_lane(Code::WaveRead, word_in(1));
      case OpGroupNonUniformShuffleXor: return from_lane(Code::WaveRead, moved(Code::Xor));
      case OpGroupNonUniformShuffleUp: return from_lane(Code::WaveRead, moved(Code::Sub));
      case OpGroupNonUniformShuffleDown: return from_lane(Code::WaveRead, moved(Code::Add));
      case OpGroupNonUniformRotateKHR:
        return from_lane(Code::WaveRead, s_.each.size() > 3
                                             ? in_cluster(moved(Code::Add), s_.fixed(3))
                                             : moved(Code::Add));
      case OpGroupNonUniformQuadBroadcast: return from_quad(word_in(1));
      case OpGroupNonUniformQuadSwap:
        return from_quad(b_(Code::Xor, lane(), b_.word(s_.fixed(2) + 1)));
      case OpGroupNonUniformBallot:
      case OpSubgroupBallotKHR: {
        const auto [low, high] =
            ir::split_words(b_, reduced(Combine::Or, b_.select(in(0)[0], bit(lane()), b_.wide(0))));
        return Parts{low, high, b_.word(0), b_.word(0)};
      }
      case OpGroupNonUniformInverseBallot: return Parts{has_lane(lane())};
      case OpGroupNonUniformBallotBitExtract: return Parts{has_lane(word_in(1))};
      case OpGroupNonUniformBallotBitCount: {
        const Value counted = lanes_for(s_.each.as<spv::GroupOperation>(1));
        return as_result(b_(Code::CountBits, b_(Code::And, counted, ballot_in(1))));
      }
      case OpGroupNonUniformBallotFindLSB: return as_result(b_(Code::LowestBit, ballot_in(0)));
      case OpGroupNonUniformBallotFindMSB: return as_result(b_(Code::HighestBit, ballot_in(0)));
      default: return std::nullopt;
    }
  }

 private:
  Held in(size_t operand) const { return s_.in(first_ + operand); }
  Value word_in(size_t operand) const { return resized(b_, in(operand)[0], Width::Word); }
  Value lane() const { return b_.system(ir::System::Lane); }
  Value bit(Value of) const { return b_(Code::Shl, b_.wide(1), resized(b_, of, Width::Wide)); }
  Parts as_result(Value word) const {
    return {fitted(b_, resized(b_, word, width_for(s_.scalar())), s_.scalar())};
  }

  Value moved(Code how) const {
    const Value by = word_in(1);
    return b_(how, lane(), by);
  }

  Value in_cluster(Value other, uint32_t size) const {
    const Value first = b_(Code::And, lane(), b_.word(~(size - 1)));
    return b_(Code::Or, first, b_(Code::And, other, b_.word(size - 1)));
  }

  // Without the bits of lanes that the subgroup lacks.
  Value ballot_in(size_t operand) const {
    const Held words = in(operand);
    const Value spare = b_(Code::Sub, b_.word(64), b_.system(ir::System::LaneCount));
    const Value all = b_(Code::UShr, b_.wide(UINT64_MAX), resized(b_, spare, Width::Wide));
    return b_(Code::And, all, ir::join_words(b_, words[0], words[1]));
  }

  Value has_lane(Value which) const {
    const Value own = bit(which);
    return b_(Code::Ne, b_(Code::And, own, ballot_in(0)), b_.wide(0));
  }

  Value across(Code code, Parts operands, Combine how = {}) const {
    return b_.add({.code = code,
                   .width = b_.width_of(operands[0]),
                   .mode = std::to_underlying(how),
                   .operands = std::move(operands)});
  }

  Value reduced(Combine how, Value value) const {
    return across(Code::WaveReduce, {value, b_.wide(UINT64_MAX)}, how);
  }

  Value is_as_first(Value value, Code equals) const {
    return b_(equals, value, across(Code::WaveFirst, {value}));
  }

  Value all_equal(const Held& value) const {
    Value same = b_.word(UINT32_MAX);
    for (const Value part : value.parts)
      same = b_(Code::And, same,
                is_as_first(part, value.scalar().is(Op::OpTypeFloat) ? Code::FEq : Code::Eq));
    return reduced(Combine::And, same);
  }

  Parts from_lane(Code code, std::optional<Value> source) const {
    const Held value = in(0);
    return s_.for_each_part([&](size_t i) {
      return across(code, source ? Parts{value[i], *source} : Parts{value[i]});
    });
  }

  // For a QuadRead, the executor would lay a group's threads out in squares.
  Parts from_quad(Value source) const {
    return b_.module.stage == Stage::Pixel ? from_lane(Code::QuadRead, source)
                                           : from_lane(Code::WaveRead, in_cluster(source, 4));
  }

  Value lanes_for(spv::GroupOperation operation) const {
    using enum spv::GroupOperation;
    if (operation == ExclusiveScan) return b_(Code::Sub, bit(lane()), b_.wide(1));
    if (operation == InclusiveScan)
      return b_(Code::Sub, b_(Code::Shl, bit(lane()), b_.wide(1)), b_.wide(1));
    if (operation != ClusteredReduce) return b_.wide(UINT64_MAX);
    const uint32_t size = std::min<uint64_t>(s_.fixed(3), 64);
    const Value first = b_(Code::And, lane(), b_.word(~(size - 1)));
    return b_(Code::Shl, b_.wide(low_bits(UINT64_MAX, size)), resized(b_, first, Width::Wide));
  }

  // What a scan gives the first lane.
  Value identity_of(Combine how) const {
    const Width width = width_for(s_.scalar());
    const uint64_t sign = uint64_t{1} << (s_.scalar().bits - 1);
    switch (how) {
      case Combine::Mul: return b_.constant(1, width);
      case Combine::FMul: return b_.real(1, width);
      case Combine::FMin: return b_.real(INFINITY, width);
      case Combine::FMax: return b_.real(-INFINITY, width);
      case Combine::Min: return b_.constant(sign - 1, width);
      case Combine::Max: return b_.constant(sign, width);
      case Combine::UMin:
      case Combine::And: return b_.constant(UINT64_MAX, width);
      default: return b_.constant(0, width);
    }
  }

  Parts arithmetic() const {
    using enum Combine;
    // In the order of the opcodes.
    constexpr std::array kAll{Add,  FAdd, Mul, FMul, Min, UMin, FMin, Max,
                              UMax, FMax, And, Or,   Xor, And,  Or,   Xor};
    const Combine how =
        kAll[std::to_underlying(s_.each.op) - std::to_underlying(Op::OpGroupNonUniformIAdd)];
    const auto operation = s_.each.as<spv::GroupOperation>(1);
    if (operation > spv::GroupOperation::ClusteredReduce)
      return s_.lacking("partitioned subgroups");
    const Held value = in(1);
    const Value lanes = lanes_for(operation);
    const Value has_any = operation == spv::GroupOperation::ExclusiveScan
                              ? across(Code::WaveReduce, {b_.word(UINT32_MAX), lanes}, Or)
                              : b_.word(UINT32_MAX);
    return s_.for_each_part([&](size_t i) {
      const Value own =
          how == Min || how == Max ? signed_value(b_, value[i], s_.scalar()) : value[i];
      const Value all = across(Code::WaveReduce, {own, lanes}, how);
      return fitted(b_, chosen(b_, has_any, all, identity_of(how)), s_.scalar());
    });
  }

  const Step& s_;
  ir::Builder& b_;
  size_t first_;
};

}  // namespace

std::optional<Parts> lower_subgroup(const Step& s) {
  const Op op = s.each.op;
  return SubgroupOperation(s, op < Op::OpSubgroupBallotKHR || op == Op::OpGroupNonUniformRotateKHR)
      .run();
}

}  // namespace fp::vk::spirv
