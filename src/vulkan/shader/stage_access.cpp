// Lowers what a stage takes and hands on, and the instructions that only some stages have.
#include <spirv/unified1/GLSL.std.450.h>

#include "vulkan/shader/pointers.h"
#include "vulkan/shader/stage_rows.h"

namespace fp::vk::spirv {
namespace {

using ir::Shelf;

// `op` reads a word, and needs only its location.
Value read_words(Lowering& l, const Slot& slot, const Port& port, ir::Op op) {
  std::array<Value, 2> words{};
  op.width = Width::Word;
  for (uint32_t word = 0; word < (slot.type->bits == 64 ? 2U : 1U); ++word) {
    const std::optional<uint32_t> location = location_for(l, slot, port, word);
    if (!location) return l.lacking(slot_name(slot), *slot.type)[0];
    op.place = *location;
    words[word] = l.b.add(op);
  }
  return slot.type->bits == 64 ? ir::join_words(l.b, words[0], words[1])
                               : fitted(l.b, words[0], *slot.type);
}

// Or else fetched, for a vertex. Its decorations count, unlike those of other built-ins.
bool is_interpolated(const Slot& slot) {
  using enum spv::BuiltIn;
  return !slot.built_in || std::ranges::contains(std::array{ClipDistance, CullDistance,
                                                            BaryCoordKHR, BaryCoordNoPerspKHR},
                                                 *slot.built_in);
}

Value read_slot(Lowering& l, const Held& pointer, size_t index, Value vertex) {
  ir::Builder& b = l.b;
  const Port& port = l.ports.at(pointer.target.variable);
  const Slot& slot = port.slots[index];
  const Value zero = b.word(0);
  if (port.is_arrayed && b.module.stage == Stage::Pixel)
    return read_words(l, slot, port,
                      {.code = Code::Evaluate,
                       .mode = std::to_underlying(ir::Evaluation::Corner),
                       .operands = {zero, vertex, zero}});
  if (port.is_arrayed || slot.of_patch) {
    const Shelf shelf = slot.of_patch    ? Shelf::Patch
                        : port.is_output ? Shelf::ControlPoints
                                         : Shelf::Vertices;
    return read_words(
        l, slot, port,
        {.code = Code::Fetch, .mode = std::to_underlying(shelf), .operands = {zero, vertex}});
  }
  if (port.is_output) return b.get(l.storages.at(pointer.target.variable).registers[index]);
  if (is_interpolated(slot))
    return read_words(l, slot, port, {.code = Code::Input, .operands = {zero}});
  if (slot.type->bits != 64) return read_built_in(l, *slot.built_in, slot.place);
  const Value low = read_built_in(l, *slot.built_in, slot.place);
  // Only the masks of lanes go on in a second word.
  return slot.built_in >= spv::BuiltIn::SubgroupEqMask &&
                 slot.built_in <= spv::BuiltIn::SubgroupLtMask
             ? ir::join_words(b, low, read_built_in(l, *slot.built_in, 1))
             : resized(b, low, Width::Wide);
}

void write_slot(Lowering& l, const Held& pointer, size_t index, Value vertex, Value value) {
  ir::Builder& b = l.b;
  const Port& port = l.ports.at(pointer.target.variable);
  const Slot& slot = port.slots[index];
  const bool is_shared = port.is_arrayed || slot.of_patch;
  if (!is_shared) b.set(l.storages.at(pointer.target.variable).registers[index], value);
  Parts words{widened(b, value, *slot.type)};
  if (slot.type->bits == 64) {
    const auto [low, high] = ir::split_words(b, value);
    words = {low, high};
  }
  for (const auto [place, word] : std::views::enumerate(words)) {
    const std::optional<uint32_t> location = location_for(l, slot, port, place);
    if (!location) return l.lacks(slot_name(slot));
    if (!is_shared)
      b.add({.code = Code::Output, .place = *location, .operands = {b.word(0), word}});
    if (is_shared)
      b.add({.code = Code::Put,
             .mode = std::to_underlying(slot.of_patch ? Shelf::Patch : Shelf::ControlPoints),
             .place = *location,
             .operands = {b.word(0), vertex, word}});
  }
}

// A whole array of vertices is moved one vertex at a time.
struct PortSpan {
  PortSpan(Lowering& l, const Held& pointer) {
    const Type& type = l.declared.pointee(*pointer.type);
    const size_t slots = l.ports.at(pointer.target.variable).slots.size();
    scalars = pointer.target.at_vertices ? slots : type.scalars;
    l.spend(type.count);
    for (uint32_t vertex = 0; vertex < (pointer.target.at_vertices ? type.count : 1); ++vertex)
      vertices.push_back(pointer.target.at_vertices ? l.b.word(vertex) : pointer[1]);
    for (const uint32_t first : pointer.target.choices) {
      if (first + scalars > slots) bad_input("it reaches past the end of an input or an output");
    }
  }

  uint64_t scalars = 0;
  Parts vertices;
};

Parts derivative(const Step& s) {
  using enum Op;
  const Op op = s.each.op;
  const Held value = s.in(0);
  const bool is_fine = op >= OpDPdxFine && op <= OpFwidthFine;
  return s.for_each_part([&](size_t i) {
    const auto along = [&](ir::Slope coarse, ir::Slope fine) {
      return s.b.add({.code = Code::Derivative,
                      .width = Width::Word,
                      .mode = std::to_underlying(is_fine ? fine : coarse),
                      .operands = {value[i]}});
    };
    // Each accuracy has three in a row.
    const uint32_t which = (std::to_underlying(op) - std::to_underlying(OpDPdx)) % 3;
    const Value x = which == 1 ? 0 : along(ir::Slope::CoarseX, ir::Slope::FineX);
    const Value y = which == 0 ? 0 : along(ir::Slope::CoarseY, ir::Slope::FineY);
    if (which < 2) return fitted(s.b, which == 0 ? x : y, s.scalar());
    const Value across = s.b(Code::FAbs, x);
    return fitted(s.b, s.b(Code::FAdd, across, s.b(Code::FAbs, y)), s.scalar());
  });
}

void add_barrier(const Step& s, bool waits, uint64_t semantics) {
  using enum spv::MemorySemanticsMask;
  const auto orders = [&](spv::MemorySemanticsMask memory) {
    return (semantics & std::to_underlying(memory)) != 0;
  };
  s.b.add({.code = Code::Barrier,
           .mode = static_cast<uint8_t>(
               waits * ir::kWaitsForGroup | orders(WorkgroupMemory) * ir::kOrdersGroupMemory |
               orders(UniformMemory | ImageMemory) * ir::kOrdersResources)});
}

}  // namespace

Parts load_port(Lowering& l, const Held& pointer, const SlotReader& read) {
  const PortSpan span(l, pointer);
  const Port& port = l.ports.at(pointer.target.variable);
  if (pointer.target.choices.empty())
    return l.lacking("an index past the end of an input", l.declared.pointee(*pointer.type)).parts;
  Parts parts;
  for (const Value vertex : span.vertices) {
    for (size_t i = 0; i < span.scalars; ++i) {
      std::optional<Value> found;
      for (const uint32_t first : pointer.target.choices) {
        const Value one =
            read ? read(port.slots[first + i]) : read_slot(l, pointer, first + i, vertex);
        found = found ? l.b.select(l.b(Code::Eq, pointer[0], l.b.word(first)), one, *found) : one;
      }
      parts.push_back(*found);
    }
  }
  return parts;
}

void store_port(Lowering& l, const Held& pointer, const Held& value) {
  if (!l.ports.at(pointer.target.variable).is_output) bad_input("it writes to an input");
  const PortSpan span(l, pointer);
  for (const uint32_t first : pointer.target.choices) {
    const auto write = [&] {
      for (size_t i = 0; i < span.vertices.size() * span.scalars; ++i)
        write_slot(l, pointer, first + i % span.scalars, span.vertices[i / span.scalars], value[i]);
    };
    if (pointer.target.choices.size() == 1) return write();
    only_if(l.b, l.b(Code::Eq, pointer[0], l.b.word(first)), write);
  }
}

Parts lower_interpolation(const Step& s) {
  ir::Builder& b = s.b;
  const Held pointer = s.in(2);
  if (pointer.home() != Home::Port) return s.lacking("interpolating what is no input");
  ir::Op op{.code = Code::Evaluate, .operands = Parts(3, b.word(0))};
  if (s.each[1] == GLSLstd450InterpolateAtSample) {
    op.mode = std::to_underlying(ir::Evaluation::Sample);
    op.operands[1] = s.in(3)[0];
  } else if (s.each[1] == GLSLstd450InterpolateAtOffset) {
    op.mode = std::to_underlying(ir::Evaluation::Offset);
    for (size_t axis = 0; axis < 2; ++axis) {
      const Value sixteenths =
          b(Code::FToI, b(Code::Floor, b(Code::FMul, s.in(3)[axis], b.real(16))));
      op.operands[1 + axis] = b(Code::Max, b(Code::Min, sixteenths, b.word(7)), b.word(-8));
    }
  }
  return load_port(s.l, pointer, [&](const Slot& slot) { return read_words(s.l, slot, {}, op); });
}

std::optional<Parts> lower_stage(const Step& s) {
  using enum Op;
  const Op op = s.each.op;
  if (op >= OpDPdx && op <= OpFwidthCoarse) return derivative(s);
  switch (op) {
    case OpIsHelperInvocationEXT: return Parts{s.b.system(ir::System::IsHelper)};
    case OpDemoteToHelperInvocation:
      s.b.add({.code = Code::Discard, .operands = {s.b.word(UINT32_MAX)}});
      break;
    case OpEmitVertex:
    case OpEndPrimitive:
    case OpEmitStreamVertex:
    case OpEndStreamPrimitive:
      s.b.add({.code = op == OpEmitVertex || op == OpEmitStreamVertex ? Code::Emit : Code::Cut,
               .place = static_cast<uint32_t>(op >= OpEmitStreamVertex ? s.fixed(0) : 0)});
      break;
    case OpControlBarrier:
      add_barrier(s, static_cast<spv::Scope>(s.fixed(0)) == spv::Scope::Workgroup, s.fixed(2));
      break;
    case OpMemoryBarrier: add_barrier(s, /*waits=*/false, s.fixed(1)); break;
    // The executor keeps all of such a shader in order.
    case OpBeginInvocationInterlockEXT:
    case OpEndInvocationInterlockEXT: break;
    default: return std::nullopt;
  }
  return Parts();
}

}  // namespace fp::vk::spirv
