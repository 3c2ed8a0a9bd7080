#include "vulkan/shader/lowering.h"

#include "vulkan/shader/pointers.h"

namespace fp::vk::spirv {
namespace {

bool is_logical_pointer(const Type& type) { return type.is_pointer() && !type.is_address(); }

// Of what is defined outside of all functions, and has the same operations wherever it is used.
std::optional<Parts> constant_parts(Lowering& l, const Instruction& made, const Type& type) {
  if (is_logical_pointer(type))
    return made.op == Op::OpUndef || made.op == Op::OpConstantNull
               ? std::optional(Parts(2, l.b.word(0)))
               : std::nullopt;
  const std::vector<const Type*> scalars = scalars_of(type);
  l.spend(type.weight);
  Parts parts;
  if (const Scalars* bits = l.declared.constant(made.result)) {
    for (const auto [each, scalar] : std::views::zip(*bits, scalars))
      parts.push_back(l.b.constant(kept_bits(each, *scalar), width_for(*scalar)));
  } else if (made.op == Op::OpUndef) {
    for (const Type* scalar : scalars) parts.push_back(l.b.undefined(width_for(*scalar)));
  } else if (made.op == Op::OpConstantComposite || made.op == Op::OpSpecConstantComposite) {
    for (const Id id : made.operands) {
      const Type* inner = l.declared.type_of(id);
      if (!inner || inner->depth >= type.depth) bad_input("its %{} has a wrong part", made.result);
      const std::optional<Parts> some = constant_parts(l, l.binary.definition(id), *inner);
      if (!some) return std::nullopt;
      parts.insert(parts.end(), some->begin(), some->end());
    }
  } else {
    return std::nullopt;
  }
  return parts;
}

}  // namespace

Held Lowering::get(Id id) {
  for (const Frame* each : {frame, &constants}) {
    if (const auto found = each->find(id); found != each->end()) {
      spend(found->second.parts.size() + found->second.target.choices.size());
      return found->second;
    }
  }
  const Instruction& made = binary.definition(id);
  if (made.number >= binary.globals().size()) bad_input("it uses %{} before it is set", id);
  const Type& type = declared.type(made.type);
  if (made.op == Op::OpVariable) return pointer_to(*this, made);
  std::optional<Parts> parts = constant_parts(*this, made, type);
  if (!parts) return lacking(text("the value of {} %{}", name_of(made.op), id), type);
  return constants[id] = {.type = &type, .parts = std::move(*parts)};
}

void Lowering::define(Id id, Held value) {
  if (!is_logical_pointer(*value.type) && value.parts.size() != value.type->scalars)
    bad_input("its %{} does not have the type that its operands give", id);
  spend(value.parts.size());
  (*frame)[id] = std::move(value);
}

void Lowering::spend(uint64_t steps) {
  // docs/cpu.md states it.
  constexpr uint64_t kMostSteps = 1 << 25;
  if ((spent += steps) > kMostSteps) bad_input("it moves more than {} scalars", kMostSteps);
}

Held Lowering::lacking(std::string_view lack, const Type& type, Parts operands) {
  Held made{.type = &type};
  const Value word = b.opaque(lack, ir::Effect::Anything, std::move(operands), Width::Word);
  if (is_logical_pointer(type)) return {.type = &type, .parts = {word, word}};
  spend(type.weight);
  for (const Type* scalar : scalars_of(type))
    made.parts.push_back(resized(b, word, width_for(*scalar)));
  return made;
}

Value Lowering::handle(ir::Resource resource, Value element) {
  resource.ordered = is_interlocked && resource.access == ir::Access::ReadWrite;
  std::vector<ir::Resource>& all = b.module.resources;
  std::vector<uint32_t>& aliases = resources[{resource.space, resource.first}];
  spend(aliases.size());
  auto found = std::ranges::find(aliases, resource, [&](uint32_t each) { return all[each]; });
  if (found == aliases.end()) {
    found = aliases.insert(found, all.size());
    all.push_back(resource);
  }
  return b.add({.code = Code::Handle,
                .width = Width::Word,
                .place = *found,
                .operands = {b(Code::Add, element, b.word(resource.first))}});
}

Value Lowering::call_constant(uint32_t slot, Value offset) {
  const ir::Resource block{.access = ir::Access::Constants, .space = kCallSpace, .first = slot};
  return b.add({.code = Code::ConstantLoad,
                .width = Width::Word,
                .operands = {handle(block, b.word(0)), offset}});
}

uint64_t Step::fixed(size_t operand) const {
  const std::optional<uint64_t> number = l.declared.number(each[operand]);
  if (!number) bad_input("its instruction {} needs a constant", each.number);
  return *number;
}

Parts Step::for_each_part(const std::function<Value(size_t)>& make) const {
  if (type().scalars > kMostScalars) bad_input("its %{} is too large", each.result);
  Parts parts;
  for (size_t index = 0; index < type().scalars; ++index) parts.push_back(make(index));
  return parts;
}

Parts Step::lacking(std::string_view lack) const {
  if (each.type != 0) return l.lacking(lack, type()).parts;
  l.lacks(lack);
  return {};
}

}  // namespace fp::vk::spirv
