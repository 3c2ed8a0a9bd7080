// Gives each variable its home, and lowers loads and stores.
#include <cstring>

#include "vulkan/shader/descriptors.h"
#include "vulkan/shader/pointers.h"

namespace fp::vk::spirv {
namespace {

using spv::StorageClass;

constexpr uint64_t kMostRegisters = 256;

bool is_group_block(const Lowering& l, const Instruction& variable) {
  return variable.as<StorageClass>(0) == StorageClass::Workgroup &&
         l.binary.decoration(l.declared.held_by(variable).id, spv::Decoration::Block);
}

void add_group_block(Lowering& l) {
  uint64_t bytes = 0;
  for (const Id id : l.uses.variables | std::views::keys) {
    const Instruction& variable = l.binary.definition(id);
    if (is_group_block(l, variable)) bytes = std::max(bytes, l.declared.held_by(variable).bytes);
  }
  l.group_block = l.b.add_variable({.space = ir::Space::Group, .name = "blocks"}, bytes);
}

// No function calls itself, so all its calls can share one.
const Storage& storage_for(Lowering& l, const Instruction& variable) {
  const auto [known, is_new] = l.storages.try_emplace(variable.result);
  Storage& made = known->second;
  if (!is_new) return made;
  made.type = &l.declared.held_by(variable);
  l.spend(made.type->weight);
  const std::vector<const Type*> scalars = scalars_of(*made.type);
  const bool is_shared = variable.as<StorageClass>(0) == StorageClass::Workgroup;
  if (!is_shared && scalars.size() <= kMostRegisters && !l.indexed.contains(variable.result)) {
    for (const Type* scalar : scalars) made.registers.push_back(l.b.new_local(width_for(*scalar)));
    return made;
  }
  made.cell_bytes = std::ranges::contains(scalars, 64U, &Type::bits) ? sizeof(uint64_t) : kWord;
  made.variable = l.b.add_variable({.space = is_shared ? ir::Space::Group : ir::Space::Private,
                                    .name = std::string(l.binary.name(variable.result))},
                                   scalars.size() * made.cell_bytes);
  return made;
}

// False if the value is not known before the shader runs.
bool start_in_memory(Lowering& l, const Storage& storage, const Held& value) {
  Bytes initial(storage.type->scalars * storage.cell_bytes);
  for (size_t i = 0; i < storage.type->scalars; ++i) {
    const std::optional<uint64_t> bits = l.b.module.constant(value[i]);
    if (!bits) return false;
    std::memcpy(&initial[i * storage.cell_bytes], &*bits, storage.cell_bytes);
  }
  l.b.module.variables[storage.variable].initial = std::move(initial);
  return true;
}

// Empty if it is not known, and then the variable goes to memory in the next attempt.
std::optional<std::span<const ir::Local>> registers_at(Lowering& l, const Held& pointer,
                                                       uint64_t count) {
  const std::span all(l.storages.at(pointer.target.variable).registers);
  const std::optional<uint64_t> first = l.b.module.constant(pointer[0]);
  if (first && *first + count <= all.size()) return all.subspan(*first, count);
  l.indexed.insert(pointer.target.variable);
  return std::nullopt;
}

Parts load_own(Lowering& l, const Held& pointer, const Type& type) {
  Parts parts;
  if (pointer.home() == Home::Registers) {
    const auto registers = registers_at(l, pointer, type.scalars);
    if (!registers) return l.lacking("", type).parts;
    for (const ir::Local local : *registers) parts.push_back(l.b.get(local));
    return parts;
  }
  const Storage& storage = l.storages.at(pointer.target.variable);
  const Value first = l.b(Code::Mul, pointer[0], l.b.word(storage.cell_bytes));
  for (const Type* scalar : scalars_of(type))
    parts.push_back(l.b.add(
        {.code = Code::Load,
         .width = width_for(*scalar),
         .size = static_cast<uint8_t>(scalar->bits == 64 ? 8 : 4),
         .place = storage.variable,
         .operands = {l.b(Code::Add, first, l.b.word(parts.size() * storage.cell_bytes))}}));
  return parts;
}

void store_own(Lowering& l, const Held& pointer, const Held& value) {
  const Storage& storage = l.storages.at(pointer.target.variable);
  if (pointer.home() == Home::Registers) {
    const auto registers = registers_at(l, pointer, value.parts.size());
    if (!registers) return;
    for (const auto [local, part] : std::views::zip(*registers, value.parts)) l.b.set(local, part);
    const std::string_view name = l.binary.name(pointer.target.variable);
    if (l.names && !name.empty() && !storage.type->has_handles)
      name_parts(l, name, *storage.type, *l.b.module.constant(pointer[0]), value, true);
    return;
  }
  const Value first = l.b(Code::Mul, pointer[0], l.b.word(storage.cell_bytes));
  for (const auto [index, part] : std::views::enumerate(value.parts))
    l.b.add({.code = Code::Store,
             .size = static_cast<uint8_t>(l.b.width_of(part) == Width::Wide ? 8 : 4),
             .place = storage.variable,
             .operands = {l.b(Code::Add, first, l.b.word(index * storage.cell_bytes)), part}});
}

std::string unknown_home(const Held& pointer) {
  return "this use of memory of the class " +
         name_of("StorageClass", std::to_underlying(pointer.type->storage));
}

Parts array_length(const Step& s) {
  const Held pointer = s.in(0);
  const Type& block = s.l.declared.pointee(*pointer.type);
  if (pointer.home() != Home::Buffer || s.each[1] >= block.members.size())
    return s.lacking("the length of an array that is in no buffer");
  const Member& array = block.members[s.each[1]];
  ir::Builder& b = s.b;
  const Value size = b.parts(
      {.code = Code::Size, .shape = ir::Shape::Raw, .operands = {pointer[1], b.word(0)}}, 1)[0];
  const Value first = b(Code::Add, pointer[0], b.word(array.offset));
  const Value bytes = b(Code::Sub, b(Code::UMax, size, first), first);
  return {resized(b, b(Code::UDiv, bytes, b.word(array.type->stride)), width_for(s.scalar()))};
}

}  // namespace

void declare_global(Lowering& l, const Instruction& variable) {
  if (std::optional<Port> port = port_of(variable, l.declared)) {
    l.spend(port->slots.size());
    // Outputs can be read back, which the IR's cannot.
    Storage& copy = l.storages[variable.result];
    for (const Slot& slot : port->is_output ? port->slots : std::vector<Slot>())
      l.b.set(copy.registers.emplace_back(l.b.new_local(width_for(*slot.type))),
              l.b.constant(0, width_for(*slot.type)));
    l.ports[variable.result] = std::move(*port);
  }
  // A group's memory starts as zeroes, which is the only value that it can be given.
  if (variable.size() > 1 && variable.as<StorageClass>(0) != StorageClass::Workgroup)
    declare_variable(l, variable, /*runs_once=*/true);
}

Held declare_variable(Lowering& l, const Instruction& variable, bool runs_once) {
  Held pointer = pointer_to(l, variable);
  if (variable.size() < 2) return pointer;
  const Held value = l.get(variable[1]);
  if (!runs_once || pointer.home() != Home::Memory ||
      !start_in_memory(l, l.storages.at(variable.result), value))
    store_through(l, pointer, value);
  return pointer;
}

Held pointer_to(Lowering& l, const Instruction& variable) {
  const auto storage = variable.as<StorageClass>(0);
  Held pointer{.type = &l.declared.type(variable.type),
               .parts = Parts(2, l.b.word(0)),
               .target = {.variable = variable.result}};
  Target& target = pointer.target;
  if (const auto port = l.ports.find(variable.result); port != l.ports.end()) {
    target.home = Home::Port;
    target.at_vertices = port->second.is_arrayed;
    target.choices = {0};
  } else if (is_group_block(l, variable)) {
    if (!l.group_block) add_group_block(l);
    target = {.home = Home::GroupBlock};
  } else if (storage == StorageClass::Function || storage == StorageClass::Private ||
             storage == StorageClass::Workgroup) {
    target.home = storage_for(l, variable).cell_bytes == 0 ? Home::Registers : Home::Memory;
  } else if (descriptor_of(variable, l.declared)) {
    target.home = Home::Descriptors;
    enter_buffer(l, pointer, l.declared.held_by(variable));
  }
  return pointer;
}

Held load_through(Lowering& l, const Held& pointer) {
  const Type& type = l.declared.pointee(*pointer.type);
  if (type.is_pointer() && !type.is_address()) return l.lacking("a pointer in a variable", type);
  l.spend(type.weight);
  Held value{.type = &type};
  switch (pointer.home()) {
    case Home::Unknown:
    case Home::Texel: return l.lacking(unknown_home(pointer), type);
    case Home::Registers:
    case Home::Memory: value.parts = load_own(l, pointer, type); break;
    case Home::Port: value.parts = load_port(l, pointer); break;
    case Home::Descriptors: value.parts = load_handles(l, pointer); break;
    default: value.parts = load_laid_out(l, resolved(l, pointer), type);
  }
  return value;
}

void store_through(Lowering& l, const Held& pointer, const Held& value) {
  if (value.type->is_pointer() && !value.type->is_address())
    return l.lacks("a pointer in a variable");
  if (value.parts.size() != l.declared.pointee(*pointer.type).scalars)
    bad_input("its instruction {} stores a value of another type", l.b.instruction);
  l.spend(value.type->weight);
  switch (pointer.home()) {
    case Home::Registers:
    case Home::Memory: return store_own(l, pointer, value);
    case Home::Port: return store_port(l, pointer, value);
    case Home::Buffer:
    case Home::GroupBlock:
    case Home::Address: return store_laid_out(l, resolved(l, pointer), value);
    default: return l.lacks(unknown_home(pointer));
  }
}

std::optional<Parts> lower_memory(const Step& s) {
  switch (s.each.op) {
    case Op::OpLoad: return load_through(s.l, s.in(0)).parts;
    case Op::OpStore:
    case Op::OpCopyMemory: {
      const Held to = s.in(0), from = s.in(1);
      store_through(s.l, to, s.each.op == Op::OpStore ? from : load_through(s.l, from));
      return Parts();
    }
    case Op::OpArrayLength: return array_length(s);
    default: return std::nullopt;
  }
}

}  // namespace fp::vk::spirv
