#include "vulkan/shader/feedback.h"

#include "vulkan/shader/ports.h"

namespace fp::vk::spirv {
namespace {

void add_fed_slots(std::span<const Slot> slots, uint32_t buffer, uint32_t offset, Feedback& all) {
  for (const Slot& slot : slots) {
    const uint32_t words = slot.type->bits / 32;
    if (words == 0) return void(all.lack = "transform feedback of less than 32 bits");
    offset = align_up(offset, words * kWord);
    for (uint32_t place = slot.place; place < slot.place + words; ++place, offset += kWord) {
      all.words.push_back({.buffer = buffer,
                           .offset = offset,
                           .stream = slot.stream,
                           .semantic = slot.built_in
                                           ? name_of("BuiltIn", std::to_underlying(*slot.built_in))
                                           : std::string(kLocationSemantic),
                           .index = place / 4,
                           .component = place % 4});
    }
  }
}

void add_fed_variable(const Instruction& variable, const Declarations& declared, Feedback& all) {
  using enum spv::Decoration;
  const std::optional<Port> port = port_of(variable, declared);
  if (!port || !port->is_output || port->is_arrayed) return;
  const Binary& binary = declared.binary;
  const uint32_t own_buffer = binary.decoration(variable.result, XfbBuffer).value_or(0);
  // Of the variable, or of a member of its block.
  const auto add = [&](Id id, uint32_t member, std::span<const Slot> slots) {
    const uint32_t buffer = binary.decoration(id, XfbBuffer, member).value_or(own_buffer);
    if (const auto stride = binary.decoration(id, XfbStride, member)) all.strides[buffer] = *stride;
    const std::optional<uint32_t> offset = binary.decoration(id, Offset, member);
    if (offset) add_fed_slots(slots, buffer, *offset, all);
    return offset.has_value();
  };
  if (add(variable.result, kNoMember, port->slots)) return;
  const Type &type = declared.held_by(variable), &block = type.innermost();
  for (const auto [index, member] : std::views::enumerate(block.members)) {
    if (&block != &type && binary.decoration(block.id, Offset, index))
      all.lack = "transform feedback of arrays of blocks";
    if (member.first_scalar + member.type->scalars <= port->slots.size())
      add(block.id, index,
          std::span(port->slots).subspan(member.first_scalar, member.type->scalars));
  }
}

}  // namespace
}  // namespace fp::vk::spirv

namespace fp::vk {

Feedback read_feedback(ByteView module, const Specialisation& specialisation) {
  return spirv::reading([&] {
    const spirv::Binary binary(module);
    const spirv::Declarations declared(binary, specialisation);
    Feedback all;
    for (const spirv::Instruction& each : binary.globals()) {
      if (each.op == spv::Op::OpVariable) spirv::add_fed_variable(each, declared, all);
    }
    std::ranges::stable_sort(
        all.words, {}, [](const FedWord& word) { return std::pair(word.buffer, word.offset); });
    return all;
  });
}

}  // namespace fp::vk
