// Lowers the operations of dx.op that make a handle, or that reach a resource through one.
#include "base/error.h"
#include "d3d12/shader/dxil_lowering.h"
#include "ir/compounds.h"

namespace fp::dxil {
namespace {

using ir::Code;
using ir::Value;

Lowered handle_of(IntrinsicCall& c, uint32_t resource, Value index) {
  return {.parts = {c.b.add({.code = Code::Handle,
                             .width = ir::Width::Word,
                             .place = resource,
                             .operands = {index}})},
          .kind = Lowered::Kind::Handle,
          .target = resource};
}

Lowered declared_handle(IntrinsicCall& c, const auto& places, const auto& key, Value index) {
  const auto found = places.find(key);
  if (found == places.end()) bad_input("it uses a resource that it does not declare");
  return handle_of(c, found->second, index);
}

Lowered annotated(IntrinsicCall& c) {
  if (c.whole(0).kind != Lowered::Kind::HeapSlot) return c.whole(0);
  const ir::Resource wanted = resource_in_heap(c.fixed(1, 0), c.fixed(1, 1));
  std::vector<ir::Resource>& all = c.b.module.resources;
  const size_t place = std::ranges::find(all, wanted) - all.begin();
  if (place == all.size()) all.push_back(wanted);
  return handle_of(c, place, c.arg(0));
}

// The first argument is a handle.
class ResourceCall {
 public:
  explicit ResourceCall(IntrinsicCall& call)
      : c_(call),
        b_(call.b),
        declared_(b_.module.resources[call.whole(0).target]),
        shape_(declared_.shape) {}

  std::optional<Lowered> lower() {
    using enum Intrinsic;
    switch (c_.which) {
      case CBufferLoadLegacy: {
        // A row that would wrap around in bytes stays out of bounds.
        const Value row =
            b_.module.constant(c_.arg(1)) ? c_.arg(1) : b_(Code::UMin, c_.arg(1), b_.word(1 << 24));
        return Lowered{.parts = {c_.arg(0), b_(Code::Mul, row, b_.word(4 * kWord))},
                       .kind = Lowered::Kind::ConstantRow};
      }
      case CBufferLoad:
        if (c_.result_type().size != kWord) return std::nullopt;
        return Lowered{{b_.add(
            {.code = Code::ConstantLoad, .width = ir::Width::Word, .operands = c_.args(0, 2)})}};
      case Sample:
      case SampleBias:
      case SampleLevel:
      case SampleGrad:
      case SampleCmp:
      case SampleCmpLevelZero:
      case SampleCmpLevel:
      case SampleCmpGrad:
      case SampleCmpBias: return sample();
      case TextureGather:
      case TextureGatherCmp:
      case TextureGatherRaw: return gather();
      case CalculateLOD: return level_of_detail();
      case TextureLoad: return load_texel();
      case TextureStore:
      case TextureStoreSample:
        return store_texel(c_.args(1, 3), 4, c_.which == TextureStore ? b_.word(0) : c_.arg(9));
      case BufferLoad:
        return is_typed()
                   ? texels(at_texel(Code::TexelLoad, c_.args(1, 1), {b_.word(0), b_.word(0)}))
                   : load_words(used_words());
      case RawBufferLoad: return load_words(c_.fixed(3));
      case BufferStore:
        return is_typed() ? store_texel(c_.args(1, 1), 3, b_.word(0)) : store_words();
      case RawBufferStore: return store_words();
      case AtomicBinOp: {
        using enum ir::Combine;
        constexpr std::array kCombines{Add, And, Or, Xor, Min, Max, UMin, UMax, Exchange};
        return atomic(kCombines[c_.fixed(1) % kCombines.size()], 2, c_.arg(5), c_.arg(5));
      }
      case AtomicCompareExchange:
        return atomic(ir::Combine::CompareExchange, 1, c_.arg(5), c_.arg(4));
      case BufferUpdateCounter:
        return Lowered{
            {b_.add({.code = Code::Counter,
                     .width = ir::Width::Word,
                     .operands = {c_.arg(0), b_.word(static_cast<int8_t>(c_.fixed(1)))}})}};
      case GetDimensions: return dimensions();
      case Texture2DMSGetSamplePosition:
        return Lowered{b_.parts(
            {.code = Code::SamplePosition, .operands = {size(b_.word(0)).back(), c_.arg(1)}}, 2)};
      default: return std::nullopt;
    }
  }

 private:
  using Slot = ir::SampleOperand;

  bool is_typed() const { return shape_ > ir::Shape::Structured; }
  bool is_given(size_t index) { return b_.module[c_.arg(index)].code != Code::Undefined; }
  Value or_zero(size_t index) { return is_given(index) ? c_.arg(index) : b_.word(0); }

  // Every tile is mapped, so the status that follows the four values is all ones.
  Lowered with_status(std::vector<Value> values) {
    values.resize(4, b_.undefined(width_for(c_.result_type())));
    values.push_back(b_.word(UINT32_MAX));
    return {std::move(values)};
  }

  Lowered texels(const ir::Op& op) {
    std::vector<Value> values = b_.parts(op, 4);
    if (c_.result_type().size > kWord)
      return with_status(
          {ir::join_words(b_, values[0], values[1]), ir::join_words(b_, values[2], values[3])});
    for (Value& value : values) value = c_.v.narrowed(value, c_.result_type());
    return with_status(std::move(values));
  }

  ir::Op sampling(ir::Sampling how, size_t offsets) {
    ir::Op op = ir::sample_at(b_, shape_, c_.arg(0), c_.arg(1), c_.args(2, 4));
    op.mode = std::to_underlying(how);
    for (size_t axis = 0; axis < offsets; ++axis)
      op.operands[Slot::Offset + axis] = or_zero(6 + axis);
    return op;
  }

  Lowered sample() {
    using enum Intrinsic;
    const auto is_any = [&](std::initializer_list<Intrinsic> some) {
      return std::ranges::contains(some, c_.which);
    };
    const bool has_level = is_any({SampleLevel, SampleCmpLevel, SampleCmpLevelZero}),
               has_gradients = is_any({SampleGrad, SampleCmpGrad});
    ir::Op op = sampling(has_level       ? ir::Sampling::Level
                         : has_gradients ? ir::Sampling::Gradient
                                         : ir::Sampling::Implicit,
                         3);
    op.compares = !is_any({Sample, SampleBias, SampleLevel, SampleGrad});
    size_t next = 9;
    if (op.compares) op.operands[Slot::Reference] = c_.arg(next++);
    if (is_any({SampleLevel, SampleCmpLevel, SampleBias, SampleCmpBias}))
      op.operands[Slot::Level] = c_.arg(next++);
    for (size_t i = 0; has_gradients && i < 6; ++i)
      op.operands[Slot::AcrossX + i] = or_zero(next++);
    if (!has_level && is_given(next)) op.operands[Slot::Clamp] = c_.arg(next);
    return texels(op);
  }

  // A raw gather needs a view of whole words, so it is that of red, and of green for a second word.
  Lowered gather() {
    const bool is_raw = c_.which == Intrinsic::TextureGatherRaw;
    ir::Op op = sampling(ir::Sampling::Gather, 2);
    op.compares = c_.which == Intrinsic::TextureGatherCmp;
    if (op.compares) op.operands[Slot::Reference] = c_.arg(9);
    if (!is_raw) op.place = c_.fixed(8) % 4;
    if (!is_raw || c_.result_type().size <= kWord) return texels(op);
    std::vector<Value> values = b_.parts(op, 4);
    op.place = 1;
    for (const auto [low, high] : std::views::zip(values, b_.parts(op, 4)))
      low = ir::join_words(b_, low, high);
    return with_status(std::move(values));
  }

  Lowered level_of_detail() {
    std::vector<Value> coordinates = c_.args(2, 3);
    coordinates.push_back(b_.word(0));
    ir::Op op = ir::sample_at(b_, shape_, c_.arg(0), c_.arg(1), coordinates);
    op.mode = std::to_underlying(ir::Sampling::LevelOfDetail);
    const std::vector<Value> levels = b_.parts(std::move(op), 2);
    return {{b_.select(c_.arg(5), levels[0], levels[1])}};
  }

  ir::Op at_texel(Code code, std::vector<Value> coordinates, const std::vector<Value>& more) {
    coordinates.resize(4, b_.word(0));
    const auto [x, y, z] = ir::texel_address(b_, shape_, coordinates);
    ir::Op op{.code = code, .shape = shape_, .operands = {c_.arg(0), x, y, z}};
    op.operands.insert(op.operands.end(), more.begin(), more.end());
    return op;
  }

  Lowered load_texel() {
    std::vector<Value> coordinates = c_.args(2, 3);
    for (size_t axis = 0; axis < ir::axes_of(shape_); ++axis)
      coordinates[axis] = b_(Code::Add, coordinates[axis], or_zero(5 + axis));
    const Value zero = b_.word(0);
    return texels(at_texel(
        Code::TexelLoad, coordinates,
        declared_.multisampled ? std::vector{or_zero(1), zero} : std::vector{zero, or_zero(1)}));
  }

  Value as_word(size_t index) {
    return declared_.number == ir::Number::Int ? c_.v.with_sign(c_.arg(index), c_.arg_type(index))
                                               : c_.arg(index);
  }

  Lowered store_texel(std::vector<Value> coordinates, size_t first_value, Value sample) {
    std::vector<Value> more{sample};
    for (size_t index = first_value; more.size() < 5; ++index) {
      if (c_.arg_type(index).size > kWord) {
        std::ranges::copy(ir::split_words(b_, c_.arg(index)), std::back_inserter(more));
      } else {
        more.push_back(as_word(index));
      }
    }
    more.resize(5);
    b_.add(at_texel(Code::TexelStore, std::move(coordinates), more));
    return {};
  }

  ir::Op at_words(Code code, size_t first, const Type& scalar) {
    const bool is_raw = shape_ != ir::Shape::Structured;
    return {.code = code,
            .size = static_cast<uint8_t>(
                scalar.size < kWord && c_.v.declared.has_16_bit_types ? 2 : kWord),
            .shape = shape_,
            .bits = declared_.stride,
            .operands = {c_.arg(0), is_raw ? b_.word(0) : c_.arg(first),
                         is_raw ? c_.arg(first) : or_zero(first + 1)}};
  }

  // The older load has no mask, so its uses tell how far it reads.
  uint32_t used_words() { return c_.extracted_parts() & 0xf; }

  Lowered load_words(uint32_t mask) {
    const Type& scalar = c_.result_type();
    ir::Op op = at_words(Code::BufferLoad, 1, scalar);
    const bool is_short = op.size<kWord, is_wide = scalar.size> kWord;
    const std::vector<Value> words =
        b_.parts(std::move(op), std::bit_width(mask & 0xf) * (1 + is_wide));
    std::vector<Value> values;
    for (size_t i = 0; i < words.size(); i += 1 + is_wide)
      values.push_back(is_wide    ? ir::join_words(b_, words[i], words[i + 1])
                       : is_short ? c_.v.from_bits(words[i], scalar)
                                  : c_.v.narrowed(words[i], scalar));
    return with_status(std::move(values));
  }

  Lowered store_words() {
    const Type& scalar = c_.arg_type(3);
    ir::Op op = at_words(Code::BufferStore, 1, scalar);
    for (const Value value : c_.args(3, std::bit_width(c_.fixed(7) & 0xf))) {
      if (scalar.size > kWord) {
        std::ranges::copy(ir::split_words(b_, value), std::back_inserter(op.operands));
      } else {
        op.operands.push_back(op.size < kWord ? c_.v.to_bits(value, scalar) : value);
      }
    }
    op.count = op.operands.size() - 3;
    b_.add(std::move(op));
    return {};
  }

  Lowered atomic(ir::Combine combine, size_t first, Value value, Value expected) {
    ir::Op op = is_typed() ? at_texel(Code::TexelAtomic, c_.args(first, 3), {})
                           : at_words(Code::BufferAtomic, first, c_.result_type());
    op.width = width_for(c_.result_type());
    op.size = op.width == ir::Width::Wide ? sizeof(uint64_t) : kWord;
    op.mode = std::to_underlying(combine);
    op.operands.insert(op.operands.end(), {value, expected});
    return {{b_.add(std::move(op))}};
  }

  std::vector<Value> size(Value mip) {
    return b_.parts({.code = Code::Size,
                     .shape = shape_,
                     .bits = declared_.stride,
                     .operands = {c_.arg(0), mip}},
                    std::to_underlying(ir::SizePart::Samples) + 1);
  }

  Lowered dimensions() {
    const std::vector<Value> parts = size(or_zero(1));
    std::array listed = ir::listed_size(b_, shape_, parts);
    if (declared_.multisampled) listed.back() = parts.back();
    return {{listed.begin(), listed.end()}};
  }

  IntrinsicCall& c_;
  ir::Builder& b_;
  ir::Resource declared_;
  ir::Shape shape_;
};

}  // namespace

uint32_t IntrinsicCall::extracted_parts() {
  std::unordered_map<ValueId, uint32_t>& all = v.frame->extracted;
  if (all.empty()) {
    for (const Instruction& each : v.frame->function->blocks | std::views::join) {
      for (const ValueId operand : each.operands)
        all[operand] |=
            each.code == ExtractValue && !each.rest.empty() ? 1U << each.rest[0] % 32 : UINT32_MAX;
    }
  }
  return all[call_.result.value_or(0)];
}

std::optional<Lowered> IntrinsicCall::as_resource_access() {
  using enum Intrinsic;
  switch (which) {
    case CreateHandle:
      return declared_handle(*this, v.declared.by_id, std::pair(fixed(0), fixed(1)), arg(2));
    case CreateHandleFromBinding:
      return declared_handle(*this, v.declared.by_register,
                             std::array{fixed(0, 3), fixed(0, 2), fixed(0, 0)}, arg(1));
    case CreateHandleFromHeap: return Lowered{.parts = {arg(0)}, .kind = Lowered::Kind::HeapSlot};
    case CreateHandleForLib: return whole(0);
    case AnnotateHandle: return annotated(*this);
    case CheckAccessFullyMapped: return Lowered{{b(Code::Ne, arg(0), b.word(0))}};
    default:
      return call_.operands.size() > 1 && whole(0).kind == Lowered::Kind::Handle
                 ? ResourceCall(*this).lower()
                 : std::nullopt;
  }
}

}  // namespace fp::dxil
