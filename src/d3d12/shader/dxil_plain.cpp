// Lowers LLVM's own arithmetic, casts, aggregates and memory.
#include "base/error.h"
#include "d3d12/shader/bitstream.h"
#include "d3d12/shader/dxil_lowering.h"
#include "ir/compounds.h"

namespace fp::dxil {
namespace {

class PlainLowering {
  using Code = ir::Code;
  using Kind = Lowered::Kind;
  using Value = ir::Value;

 public:
  PlainLowering(const Instruction& instruction, Values& values)
      : in_(instruction), v_(values), b_(values.b) {}

  Lowered lower() {
    switch (in_.code) {
      case BinaryOperation:
        return each_scalar(
            [&](size_t i) { return binary(operand(0).part(i), operand(1).part(i)); });
      case Compare:
        return each_scalar(
            [&](size_t i) { return compare(operand(0).part(i), operand(1).part(i)); });
      case Cast:
        return v_.program.type(in_.type).code == PointerType
                   ? operand(0)
                   : each_scalar([&](size_t i) { return cast(operand(0).part(i)); });
      case Select: return select();
      case ExtractValue:
      case InsertValue: return field();
      case ExtractElement:
      case InsertElement: return element();
      case ShuffleVector: return shuffle();
      case Alloca:
        return {.parts = {b_.word(0)},
                .kind = Kind::Pointer,
                .target = b_.add_variable({.name = text("%{}", in_.number)},
                                          v_.program.type(rest(0)).size)};
      case ElementPointer:
        return v_.element_pointer(operand(0), rest(1), std::span(in_.operands).subspan(1));
      case Load:
      case AtomicLoad: return load();
      case Store:
      case AtomicStore: return store();
      case AtomicModify:
      case CompareExchange: return atomic();
      default: return {};
    }
  }

 private:
  static constexpr std::string_view kLostPointer = "memory that is no variable of its own";

  const Lowered& operand(size_t index) { return v_.get(in_.operand(index)); }
  uint64_t rest(size_t index) const { return field_at(in_.rest, index); }
  TypeId type_of(size_t index) const {
    return v_.program.value(in_.operand(index), v_.frame->function).type;
  }
  const Type& source() const { return v_.first_scalar(type_of(0)); }
  const Type& result() const { return v_.first_scalar(in_.type); }

  Lowered each_scalar(const auto& compute) {
    Lowered all;
    for (size_t i = 0; i < operand(0).parts.size(); ++i) all.parts.push_back(compute(i));
    return all;
  }

  template <class Item, size_t kCount>
  static Item listed(const std::array<Item, kCount>& items, uint64_t number) {
    if (number >= kCount) bad_input("its bitcode has an operator that LLVM lacks");
    return items[number];
  }

  Value binary(Value first, Value second) {
    using enum Code;
    const Type& type = result();
    if (type.is_float())
      return v_.narrowed(
          b_(listed(std::array{FAdd, FSub, FMul, FDiv, FDiv, FRem, FRem}, rest(0)), first, second),
          type);
    const Code code = listed(
        std::array{Add, Sub, Mul, UDiv, Div, URem, Rem, Shl, UShr, Shr, And, Or, Xor}, rest(0));
    if (code >= And) return b_(code, first, second);
    if (code == Div || code == Rem || code == Shr) first = v_.with_sign(first, type);
    if (code == Div || code == Rem) second = v_.with_sign(second, type);
    if ((code == Shl || code == UShr || code == Shr) && type.bits() < 32)
      second = b_(And, second, b_.word(type.bits() - 1));
    return v_.narrowed(b_(code, first, second), type);
  }

  Value compare(Value first, Value second) {
    using enum Code;
    constexpr uint64_t kFirstOfIntegers = 32, kUnordered = 8;
    if (rest(0) >= kFirstOfIntegers) {
      const uint64_t number = rest(0) - kFirstOfIntegers;
      const Code code = listed(std::array{Eq, Ne, ULt, ULe, ULt, ULe, Lt, Le, Lt, Le}, number);
      if (code == Lt || code == Le)
        std::tie(first, second) =
            std::pair(v_.with_sign(first, source()), v_.with_sign(second, source()));
      return number & 2 ? b_(code, second, first) : b_(code, first, second);
    }
    // The bits stand for equal, greater, less and unordered. One with the last is the opposite of
    // one without.
    const bool is_opposite = rest(0) & kUnordered;
    Value holds = b_.word(0);
    switch ((is_opposite ? ~rest(0) : rest(0)) % kUnordered) {
      case 1:
        if (is_opposite) return b_(FNe, first, second);
        return b_(FEq, first, second);
      case 2: holds = b_(FLt, second, first); break;
      case 3: holds = b_(FLe, second, first); break;
      case 4: holds = b_(FLt, first, second); break;
      case 5: holds = b_(FLe, first, second); break;
      case 6: holds = b_(Or, b_(FLt, first, second), b_(FLt, second, first)); break;
      case 7: holds = b_(And, b_(FEq, first, first), b_(FEq, second, second)); break;
      default: break;
    }
    return is_opposite ? ir::logical_not(b_, holds) : holds;
  }

  Value cast(Value value) {
    enum Operator : uint8_t {
      Truncate,
      ZeroExtend,
      SignExtend,
      ToUnsigned,
      ToSigned,
      FromUnsigned,
      FromSigned,
      Shorten,
      Lengthen,
      SameBits = 11
    };
    const Type &from = source(), &to = result();
    const ir::Width width = width_for(to);
    const auto resized = [&](Code code, Value of) {
      return b_.width_of(of) == width ? of : b_.convert(code, of, width);
    };
    const auto without_sign = [&] {
      return from.bits() == 1 ? b_(Code::And, value, b_.word(1)) : value;
    };
    switch (rest(1)) {
      case Truncate: return v_.narrowed(resized(Code::ZeroExtend, value), to);
      case ZeroExtend: return resized(Code::ZeroExtend, without_sign());
      case SignExtend: return v_.narrowed(resized(Code::SignExtend, v_.with_sign(value, from)), to);
      case ToUnsigned: return v_.narrowed(b_.convert(Code::FToU, value, width), to);
      case ToSigned: return v_.narrowed(b_.convert(Code::FToI, value, width), to);
      case FromUnsigned: return v_.narrowed(b_.convert(Code::UToF, without_sign(), width), to);
      case FromSigned:
        return v_.narrowed(b_.convert(Code::IToF, v_.with_sign(value, from), width), to);
      case Shorten:
      case Lengthen: return v_.narrowed(resized(Code::FToF, value), to);
      case SameBits:
        if (from.size == to.size) return v_.from_bits(v_.to_bits(value, from), to);
        [[fallthrough]];
      default:
        return b_.opaque("a cast between pointers, vectors and numbers", ir::Effect::None, {value},
                         width);
    }
  }

  Lowered select() {
    const Lowered &yes = operand(0), &no = operand(1), &condition = operand(2);
    const bool points = yes.kind == Kind::Pointer || yes.kind == Kind::ResourcePointer;
    if (points && (yes.kind != no.kind || yes.target != no.target))
      return v_.opaque("a pointer that can lead to several variables", ir::Effect::Anything, {},
                       in_.type);
    Lowered chosen = yes.kind == Kind::Numbers ? no : yes;
    chosen.parts = each_scalar([&](size_t i) {
                     return b_.select(condition.part(condition.parts.size() > 1 ? i : 0),
                                      yes.part(i), no.part(i));
                   }).parts;
    return chosen;
  }

  Lowered constant_word(const Lowered& row) {
    const uint64_t size = 4 * kWord / std::max<size_t>(v_.program.type(type_of(0)).parts.size(), 1);
    const uint64_t offset = rest(0) * size;
    const auto word = [&](uint64_t at) {
      return b_.add({.code = Code::ConstantLoad,
                     .width = ir::Width::Word,
                     .operands = {row.part(0), b_(Code::Add, row.part(1), b_.word(at))}});
    };
    if (size > kWord) return {{ir::join_words(b_, word(offset), word(offset + kWord))}};
    if (size == kWord) return {{v_.narrowed(word(offset), result())}};
    return {{v_.from_bits(b_(Code::UShr, word(offset / kWord * kWord), b_.word(offset % kWord * 8)),
                          result())}};
  }

  Lowered field() {
    if (operand(0).kind == Kind::ConstantRow) return constant_word(operand(0));
    TypeId type = type_of(0);
    uint64_t offset = 0;
    for (const uint64_t index : in_.rest) {
      const auto [inner, at] = v_.program.part_of(type, index);
      type = inner;
      offset += at;
    }
    const size_t first = std::ranges::count_if(
        v_.leaves(type_of(0)), [&](const Leaf& each) { return each.offset < offset; });
    const size_t count = v_.leaves(type).size();
    std::vector<Value> parts = operand(0).parts;
    parts.resize(std::max(parts.size(), first + count), b_.undefined());
    if (in_.code == ExtractValue) return {{parts.begin() + first, parts.begin() + first + count}};
    for (size_t i = 0; i < std::min(count, operand(1).parts.size()); ++i)
      parts[first + i] = operand(1).parts[i];
    return {parts};
  }

  Lowered element() {
    const Value index = operand(in_.code == InsertElement ? 2 : 1).part();
    const std::optional<uint64_t> fixed = b_.module.constant(index);
    const auto if_at = [&](size_t i, Value yes, Value no) {
      return fixed ? (*fixed == i ? yes : no)
                   : b_.select(b_(Code::Eq, index, b_.constant(i, b_.width_of(index))), yes, no);
    };
    if (in_.code == InsertElement)
      return each_scalar([&](size_t i) { return if_at(i, operand(1).part(), operand(0).part(i)); });
    Value found = operand(0).part();
    for (size_t i = 1; i < operand(0).parts.size(); ++i)
      found = if_at(i, operand(0).part(i), found);
    return {{found}};
  }

  Lowered shuffle() {
    Lowered both = operand(0), chosen;
    std::ranges::copy(operand(1).parts, std::back_inserter(both.parts));
    for (const Value index : operand(2).parts)
      chosen.parts.push_back(both.part(b_.module.constant(index).value_or(0)));
    return chosen;
  }

  ir::Op access(Code code, Leaf leaf) {
    return {.code = code,
            .width = code == Code::Store ? ir::Width::None : width_for(*leaf.type),
            .size = static_cast<uint8_t>(leaf.type->size),
            .place = operand(0).target,
            .operands = {b_(Code::Add, operand(0).part(), b_.word(leaf.offset))}};
  }

  Lowered load() {
    const Lowered& pointer = operand(0);
    if (pointer.kind == Kind::ResourcePointer) {
      const Value number =
          b_(Code::Add, pointer.part(), b_.word(b_.module.resources[pointer.target].first));
      return {.parts = {b_.add({.code = Code::Handle,
                                .width = ir::Width::Word,
                                .place = pointer.target,
                                .operands = {number}})},
              .kind = Kind::Handle,
              .target = pointer.target};
    }
    if (pointer.kind != Kind::Pointer)
      return v_.opaque(kLostPointer, ir::Effect::Queries, pointer.parts, in_.type);
    Lowered all;
    for (const Leaf leaf : v_.leaves(in_.type))
      all.parts.push_back(v_.from_bits(b_.add(access(Code::Load, leaf)), *leaf.type));
    return all;
  }

  Lowered store() {
    const Lowered &pointer = operand(0), &value = operand(1);
    // What a library's shader is given by its address goes back to its caller.
    if (pointer.kind != Kind::Pointer ||
        b_.module.variables[pointer.target].space == ir::Space::Payload) {
      std::vector<Value> operands = value.parts;
      operands.push_back(pointer.part());
      b_.opaque(kLostPointer, ir::Effect::Anything, std::move(operands));
      return {};
    }
    for (const auto [leaf, part] : std::views::zip(v_.leaves(type_of(1)), value.parts)) {
      ir::Op op = access(Code::Store, leaf);
      op.operands.push_back(v_.to_bits(part, *leaf.type));
      b_.add(std::move(op));
    }
    return {};
  }

  Lowered atomic() {
    using enum ir::Combine;
    const bool compares = in_.code == dxil::CompareExchange;
    if (operand(0).kind != Kind::Pointer)
      return v_.opaque(kLostPointer, ir::Effect::Anything, operand(1).parts, in_.type);
    constexpr uint64_t kNand = 4;
    if (!compares && rest(0) == kNand)
      bad_input("its bitcode has an atomic nand, which DXIL does not allow");
    ir::Op op = access(Code::Atomic, {.type = &result()});
    op.mode = std::to_underlying(
        compares ? ir::Combine::CompareExchange
                 : listed(std::array{Exchange, Add, Sub, And, And, Or, Xor, Max, Min, UMax, UMin},
                          rest(0)));
    op.operands.push_back(operand(1 + compares).part());
    op.operands.push_back(operand(1).part());
    const Value found = b_.add(std::move(op));
    return compares ? Lowered{{found, b_(Code::Eq, found, operand(1).part())}} : Lowered{{found}};
  }

  const Instruction& in_;
  Values& v_;
  ir::Builder& b_;
};

}  // namespace

Lowered lower_plain(const Instruction& instruction, Values& values) {
  return PlainLowering(instruction, values).lower();
}

}  // namespace fp::dxil
