// Lowers the instructions that only rearrange scalars or their bits.
#include "vulkan/shader/lowering.h"

namespace fp::vk::spirv {
namespace {

Parts regrouped(const Step& s) {
  using enum Code;
  ir::Builder& b = s.b;
  Held given = s.in(0);
  const Type &from = given.scalar(), &to = s.scalar();
  if (from.has_handles || to.has_handles) return s.lacking("a cast of a pointer");
  for (Value& part : given.parts) part = stored_bits(b, part, from);
  const Width width = width_for(to);
  return s.for_each_part([&](size_t i) {
    const uint64_t first = i * to.bits;
    Value bits = given[first / from.bits];
    if (first % from.bits != 0)
      bits = b(UShr, bits, b.constant(first % from.bits, width_for(from)));
    bits = resized(b, bits, width);
    if (to.bits < std::min(from.bits, 32U)) bits = b(And, bits, b.word((1U << to.bits) - 1));
    for (uint32_t done = from.bits; done < to.bits; done += from.bits) {
      const Value more = resized(b, given[(first + done) / from.bits], width);
      bits = b(Or, bits, b(Shl, more, b.constant(done, width)));
    }
    return from_stored(b, bits, to);
  });
}

Parts at_dynamic_index(const Step& s) {
  const bool inserts = s.each.op == Op::OpVectorInsertDynamic;
  const Held vector = s.in(0);
  const Value other = s.in(1)[0], index = s.in(1 + inserts)[0];
  const auto is_at = [&](size_t i) {
    return s.b(Code::Eq, index, s.b.constant(i, s.b.width_of(index)));
  };
  if (inserts)
    return s.for_each_part([&](size_t i) { return s.b.select(is_at(i), other, vector[i]); });
  Value found = vector[0];
  for (size_t i = 1; i < vector.parts.size(); ++i) found = s.b.select(is_at(i), vector[i], found);
  return {found};
}

}  // namespace

std::optional<Parts> lower_composite(const Step& s) {
  using enum Op;
  switch (s.each.op) {
    case OpUndef: {
      if (s.type().is_pointer() && !s.type().is_address()) return Parts(2, s.b.undefined());
      s.l.spend(s.type().weight);
      const std::vector<const Type*> scalars = scalars_of(s.type());
      return s.for_each_part([&](size_t i) { return s.b.undefined(width_for(*scalars[i])); });
    }
    case OpCopyLogical:
    case OpExpectKHR: return s.in(0).parts;
    case OpBitcast: return regrouped(s);
    case OpCompositeConstruct: {
      Parts all;
      for (size_t i = 0; i < s.each.size(); ++i)
        std::ranges::copy(s.in(i).parts, std::back_inserter(all));
      return all;
    }
    case OpCompositeConstructReplicateEXT: {
      const Held one = s.in(0);
      return s.for_each_part(
          [&](size_t i) { return one[i % std::max<size_t>(one.parts.size(), 1)]; });
    }
    case OpCompositeExtract: {
      const Held whole = s.in(0);
      const uint64_t first = piece_at(*whole.type, s.each.from(1)).first_scalar;
      return s.for_each_part([&](size_t i) { return whole[first + i]; });
    }
    case OpCompositeInsert: {
      const Held part = s.in(0), whole = s.in(1);
      const uint64_t first = piece_at(*whole.type, s.each.from(2)).first_scalar;
      return s.for_each_part(
          [&](size_t i) { return i - first < part.parts.size() ? part[i - first] : whole[i]; });
    }
    case OpVectorShuffle: {
      const Held first = s.in(0), second = s.in(1);
      return s.for_each_part([&](size_t i) {
        const uint32_t from = s.each[2 + i];
        if (from == UINT32_MAX) return s.b.undefined(width_for(s.scalar()));
        return from < first.parts.size() ? first[from] : second[from - first.parts.size()];
      });
    }
    case OpVectorExtractDynamic:
    case OpVectorInsertDynamic: return at_dynamic_index(s);
    default: return std::nullopt;
  }
}

}  // namespace fp::vk::spirv
