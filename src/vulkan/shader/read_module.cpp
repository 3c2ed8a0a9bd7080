#include "vulkan/shader/read_module.h"

#include "ir/tables.h"
#include "vulkan/shader/listing.h"
#include "vulkan/shader/lowering.h"

namespace fp::vk::spirv {
namespace {

// What keeps all of it from being lowered.
std::optional<std::string> lack_of_whole(const Binary& binary) {
  if (binary.stage() > Stage::Compute)
    return text("{} shaders in SPIR-V", name_of("ExecutionModel", binary.entry()[0]));
  for (const Instruction& each : binary.instructions()) {
    // Not even its result is known.
    if (!term_for(each.op)) return "the instruction " + name_of(each.op);
    if (each.op == Op::OpTypeUntypedPointerKHR) return "untyped pointers";
    if (each.op == Op::OpTypeCooperativeMatrixKHR || each.op == Op::OpTypeCooperativeMatrixNV ||
        each.op == Op::OpTypeCooperativeVectorNV)
      return "cooperative matrices and vectors";
    if (each.op == Op::OpTypeFloat && (each.size() > 1 || each[0] < 16))
      return "floats that are not IEEE's";
  }
  return std::nullopt;
}

// Its threads share their control points, and the executor takes each thread's outputs at the end.
void hand_on_control_point(ir::Builder& b) {
  const Value zero = b.word(0), own = b.system(ir::System::ControlPoint);
  for (const ir::Element& each : b.module.outputs) {
    for (uint32_t place = each.location; place < each.location + each.components; ++place) {
      const Value value = b.add({.code = Code::Fetch,
                                 .width = Width::Word,
                                 .mode = std::to_underlying(ir::Shelf::ControlPoints),
                                 .place = place,
                                 .operands = {zero, own}});
      b.add({.code = Code::Output, .place = place, .operands = {zero, value}});
    }
  }
}

void lower_functions(Lowering& l) {
  ir::Builder& b = l.b;
  b.begin_function();
  b.instruction = l.binary.function(l.binary.entry()[1])[0].number;
  if (const std::optional<std::string> lack = lack_of_whole(l.binary)) {
    l.lacks(*lack);
  } else {
    apply_modes(l);
    lower_entry(l);
  }
  if (b.module.stage == Stage::Hull) {
    hand_on_control_point(b);
    // The first function has also written the patch.
    b.end_function();
    b.begin_function();
  }
  b.end_function();
}

}  // namespace

ir::Module lowered(const Declarations& declared, const Uses& uses, const Disassembler* names) {
  // Only an attempt shows which variables are indexed as the shader runs.
  constexpr int kMostAttempts = 8;
  std::set<Id> indexed;
  for (int attempt = 0; attempt < kMostAttempts; ++attempt) {
    const size_t before = indexed.size();
    ir::Module module{.stage = declared.binary.stage()};
    ir::Builder builder(module, names != nullptr);
    Lowering lowering{.declared = declared,
                      .binary = declared.binary,
                      .uses = uses,
                      .b = builder,
                      .names = names,
                      .indexed = indexed};
    lower_functions(lowering);
    if (indexed.size() != before) continue;
    ir::find_tables(module);
    return module;
  }
  bad_input("its indices come from arrays more than {} deep", kMostAttempts);
}

}  // namespace fp::vk::spirv

namespace fp::vk {

ir::Module read_module(ByteView module, const Specialisation& specialisation) {
  return spirv::reading([&] {
    const spirv::Binary binary(module);
    const spirv::Declarations declared(binary, specialisation);
    return lowered(declared, uses_of(declared), nullptr);
  });
}

ir::Module read_listed_module(ByteView module, const Specialisation& specialisation) {
  return spirv::reading([&] {
    const spirv::Binary binary(module);
    const spirv::Declarations declared(binary, specialisation);
    const spirv::Disassembler printer(binary);
    ir::Module made = lowered(declared, uses_of(declared), &printer);
    list_module(declared, printer, made.listing);
    return made;
  });
}

}  // namespace fp::vk
