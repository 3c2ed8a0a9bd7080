#include "d3d12/shader/dxbc_registers.h"

#include "base/error.h"
#include "d3d12/shader/dxbc_listing.h"
#include "d3d12/shader/program_fields.h"
#include "ir/compounds.h"

namespace fp::dxbc {
namespace {

using ir::Code;
using ir::System;
using ir::Value;
using ir::Width;

std::optional<System> system_in(uint32_t type, uint32_t component) {
  const uint32_t axis = std::min(component, 2U);
  switch (type) {
    case D3D10_SB_OPERAND_TYPE_INPUT_PRIMITIVEID: return System::Primitive;
    case D3D11_SB_OPERAND_TYPE_OUTPUT_CONTROL_POINT_ID: return System::ControlPoint;
    case D3D11_SB_OPERAND_TYPE_INPUT_DOMAIN_POINT: return System::Domain + axis;
    case D3D11_SB_OPERAND_TYPE_INPUT_THREAD_ID: return System::Thread + axis;
    case D3D11_SB_OPERAND_TYPE_INPUT_THREAD_GROUP_ID: return System::Group + axis;
    case D3D11_SB_OPERAND_TYPE_INPUT_THREAD_ID_IN_GROUP: return System::ThreadInGroup + axis;
    case D3D11_SB_OPERAND_TYPE_INPUT_THREAD_ID_IN_GROUP_FLATTENED: return System::IndexInGroup;
    case D3D11_SB_OPERAND_TYPE_INPUT_COVERAGE_MASK: return System::Coverage;
    case D3D11_SB_OPERAND_TYPE_INNER_COVERAGE: return System::InnerCoverage;
    case D3D11_SB_OPERAND_TYPE_INPUT_GS_INSTANCE_ID: return System::GeometryInstance;
    default: return std::nullopt;
  }
}

std::optional<System> system_out(uint32_t type) {
  switch (type) {
    case D3D10_SB_OPERAND_TYPE_OUTPUT_DEPTH:
    case D3D11_SB_OPERAND_TYPE_OUTPUT_DEPTH_GREATER_EQUAL:
    case D3D11_SB_OPERAND_TYPE_OUTPUT_DEPTH_LESS_EQUAL: return System::Depth;
    case D3D10_SB_OPERAND_TYPE_OUTPUT_COVERAGE_MASK: return System::Coverage;
    case D3D11_SB_OPERAND_TYPE_OUTPUT_STENCIL_REF: return System::StencilReference;
    default: return std::nullopt;
  }
}

}  // namespace

void Registers::begin(const Instruction& instruction) {
  instruction_ = &instruction;
  b_.instruction = instruction.number;
  handles_.clear();
}

uint32_t Registers::resource_of(const Operand& operand) const {
  const auto found = resources_.find({operand.type, operand.index[0]});
  if (found == resources_.end())
    bad_input("{} is used but not declared", register_text(*instruction_, operand));
  return found->second;
}

const Registers::Array& Registers::array(const Operand& operand) const {
  const bool is_table = operand.type == D3D10_SB_OPERAND_TYPE_IMMEDIATE_CONSTANT_BUFFER;
  const auto found = arrays_.find({operand.type, is_table ? 0 : operand.index[0]});
  if (found == arrays_.end())
    bad_input("{} is used but not declared", register_text(*instruction_, operand));
  return found->second;
}

Value Registers::handle(const Operand& operand) {
  if (const auto known = handles_.find(&operand); known != handles_.end()) return known->second;
  const Value number = index(operand, has_ranges_ ? 1 : 0);
  return handles_[&operand] = b_.add({.code = Code::Handle,
                                      .width = Width::Word,
                                      .place = resource_of(operand),
                                      .operands = {number}});
}

Registers::Memory Registers::memory(size_t place) {
  const Operand& operand = instruction_->operand(place);
  if (operand.type != D3D11_SB_OPERAND_TYPE_THREAD_GROUP_SHARED_MEMORY)
    return {.declared = b_.module.resources[resource_of(operand)], .handle = handle(operand)};
  const auto [variable, stride] = array(operand);
  return {.declared = {.shape = stride ? ir::Shape::Structured : ir::Shape::Raw, .stride = stride},
          .variable = variable};
}

// An index cannot hold itself, which bounds the recursion.
Value Registers::added(const Operand& operand, uint32_t which) {
  if (!operand.added[which]) return b_.word(0);
  const Operand& term = instruction_->index_operands[*operand.added[which]];
  return component(term, term.swizzle[0]);
}

Value Registers::index(const Operand& operand, uint32_t which) {
  return b_(Code::Add, added(operand, which), b_.word(operand.index[which]));
}

// An index that would wrap around in bytes stays out of bounds.
Value Registers::row_offset(const Operand& operand, uint32_t which, uint32_t stride,
                            uint32_t component) {
  constexpr uint32_t kPastAnyRow = 1 << 24;
  Value row = index(operand, which);
  if (!b_.module.constant(row)) row = b_(Code::UMin, row, b_.word(kPastAnyRow));
  return b_(Code::Add, b_(Code::Mul, row, b_.word(stride)), b_.word(component * kWord));
}

ir::Op Registers::at_location(Code code, const Operand& operand, uint32_t component) {
  const uint32_t last = std::max(operand.indices, 1U) - 1;
  if (operand.index[last] >= ir::kFirstSpareRow)
    bad_input("{} is past the last register", register_text(*instruction_, operand));
  return {.code = code,
          .width = code < Code::Output ? Width::Word : Width::None,
          .place = operand.index[last] * 4 + component,
          .operands = {added(operand, last)}};
}

Value Registers::fetch(const Operand& operand, uint32_t component, ir::Shelf shelf) {
  ir::Op op = at_location(Code::Fetch, operand, component);
  op.mode = std::to_underlying(shelf);
  op.operands.push_back(operand.indices > 1 ? index(operand, 0) : b_.word(0));
  return b_.add(std::move(op));
}

ir::Local Registers::temporary(uint32_t number, uint32_t component) {
  if (number >= D3D12_COMMONSHADER_TEMP_REGISTER_COUNT)
    bad_input("r{} is past the last temporary register", number);
  const auto [known, is_new] = temporaries_.try_emplace(number * 4 + component);
  if (is_new) known->second = b_.new_local(Width::Word);
  return known->second;
}

Value Registers::component(const Operand& operand, uint32_t component) {
  switch (operand.type) {
    case D3D10_SB_OPERAND_TYPE_TEMP: return b_.get(temporary(operand.index[0], component));
    case D3D10_SB_OPERAND_TYPE_IMMEDIATE32:
    case D3D10_SB_OPERAND_TYPE_IMMEDIATE64: return b_.word(operand.literal[component]);
    case D3D10_SB_OPERAND_TYPE_INPUT:
      return operand.indices > 1 ? fetch(operand, component, ir::Shelf::Vertices)
                                 : b_.add(at_location(Code::Input, operand, component));
    case D3D11_SB_OPERAND_TYPE_INPUT_CONTROL_POINT:
      return fetch(operand, component, ir::Shelf::Vertices);
    case D3D11_SB_OPERAND_TYPE_OUTPUT_CONTROL_POINT:
      return fetch(operand, component, ir::Shelf::ControlPoints);
    case D3D11_SB_OPERAND_TYPE_INPUT_PATCH_CONSTANT:
      return fetch(operand, component, ir::Shelf::Patch);
    case D3D11_SB_OPERAND_TYPE_INPUT_FORK_INSTANCE_ID:
    case D3D11_SB_OPERAND_TYPE_INPUT_JOIN_INSTANCE_ID: return b_.word(patch_instance_.value_or(0));
    case D3D10_SB_OPERAND_TYPE_INDEXABLE_TEMP:
    case D3D10_SB_OPERAND_TYPE_IMMEDIATE_CONSTANT_BUFFER: {
      const auto [variable, stride] = array(operand);
      const uint32_t which = operand.type == D3D10_SB_OPERAND_TYPE_INDEXABLE_TEMP;
      return b_.add({.code = Code::Load,
                     .width = Width::Word,
                     .place = variable,
                     .operands = {row_offset(operand, which, stride, component)}});
    }
    case D3D10_SB_OPERAND_TYPE_CONSTANT_BUFFER:
      return b_.add({.code = Code::ConstantLoad,
                     .width = Width::Word,
                     .operands = {handle(operand),
                                  row_offset(operand, has_ranges_ ? 2 : 1, 4 * kWord, component)}});
    default:
      if (const std::optional<System> system = system_in(operand.type, component))
        return b_.system(*system);
      return b_.opaque("the register " + register_text(*instruction_, operand), ir::Effect::None,
                       {}, Width::Word);
  }
}

Value Registers::modified(const Operand& operand, Value value, bool is_float) {
  if (operand.absolute)
    value =
        is_float ? b_(Code::FAbs, value) : b_(Code::Max, value, b_(Code::Sub, b_.word(0), value));
  if (operand.negated) value = is_float ? b_(Code::FNeg, value) : b_(Code::Sub, b_.word(0), value);
  return value;
}

Value Registers::read(size_t place, uint32_t lane) {
  const Operand& operand = instruction_->operand(place);
  return modified(operand, component(operand, operand.swizzle[lane]),
                  instruction_->facts().takes <= ir::Number::Float);
}

Value Registers::read_integer(size_t place, uint32_t lane) {
  const Operand& operand = instruction_->operand(place);
  return modified(operand, component(operand, operand.swizzle[lane]), /*is_float=*/false);
}

Value Registers::read_double(size_t place, uint32_t pair) {
  const Operand& operand = instruction_->operand(place);
  const Value low = component(operand, operand.swizzle[2 * pair]);
  return modified(operand,
                  ir::join_words(b_, low, component(operand, operand.swizzle[2 * pair + 1])),
                  /*is_float=*/true);
}

Registers::Lanes Registers::read_all(size_t place) {
  return {read(place, 0), read(place, 1), read(place, 2), read(place, 3)};
}

ir::Op Registers::input(size_t place, uint32_t lane) {
  const Operand& operand = instruction_->operand(place);
  return at_location(Code::Input, operand, operand.swizzle[lane]);
}

uint8_t Registers::mask(size_t place) const {
  const Operand& operand = instruction_->operand(place);
  return operand.type == D3D10_SB_OPERAND_TYPE_NULL ? 0 : operand.mask;
}

void Registers::store(const Operand& operand, uint32_t component, Value value, Value where) {
  if (operand.type == D3D10_SB_OPERAND_TYPE_TEMP) {
    b_.set(temporary(operand.index[0], component), value);
  } else if (operand.type == D3D10_SB_OPERAND_TYPE_INDEXABLE_TEMP) {
    b_.add({.code = Code::Store,
            .place = array(operand).variable,
            .operands = {b_(Code::Add, where, b_.word(component * kWord)), value}});
  } else if (const std::optional<System> system = system_out(operand.type)) {
    b_.add(
        {.code = Code::Output, .place = spare_location(*system), .operands = {b_.word(0), value}});
  } else if (operand.type == D3D10_SB_OPERAND_TYPE_OUTPUT) {
    ir::Op op = at_location(patch_instance_ ? Code::Put : Code::Output, operand, component);
    op.mode = std::to_underlying(ir::Shelf::Patch);
    if (patch_instance_) op.operands.push_back(b_.word(0));
    op.operands.push_back(value);
    b_.add(std::move(op));
  } else {
    bad_input("an instruction writes {}", register_text(*instruction_, operand));
  }
}

void Registers::store_all(const Operand& operand, const Lanes& values) {
  const bool in_array = operand.type == D3D10_SB_OPERAND_TYPE_INDEXABLE_TEMP;
  const Value where = in_array ? row_offset(operand, 1, array(operand).stride, 0) : 0;
  for (uint32_t lane = 0; lane < values.size(); ++lane) {
    if (operand.mask >> lane & 1) store(operand, lane, values[lane], where);
  }
}

void Registers::write(size_t place, const Lanes& values, ir::Number number) {
  if (mask(place) == 0) return;
  const Operand& operand = instruction_->operand(place);
  Lanes final = values;
  for (uint32_t lane = 0; lane < values.size(); ++lane) {
    if (!(operand.mask >> lane & 1)) continue;
    if (instruction_->saturates()) final[lane] = b_(Code::Saturate, values[lane]);
    if (!b_.names) continue;
    const std::string letter =
        operand.selects == Operand::Selects::Mask ? text(".{}", "xyzw"[lane]) : "";
    b_.name(final[lane],
            {.text = register_text(*instruction_, operand) + letter,
             .number = number == ir::Number::Bits ? ir::number_given_by(b_.module[final[lane]].code)
                                                  : number});
    const auto [first, end] = aliases_.equal_range({.instruction = instruction_->number,
                                                    .type = operand.type,
                                                    .location = operand.index[0] * 4 + lane});
    for (const ir::Label& label : std::ranges::subrange(first, end) | std::views::values)
      b_.name(final[lane], label);
  }
  store_all(operand, final);
}

void Registers::write_doubles(size_t place, const std::array<Value, 2>& values) {
  if (mask(place) == 0) return;
  const Operand& operand = instruction_->operand(place);
  Lanes words{};
  for (uint32_t pair = 0; pair < values.size(); ++pair) {
    if (!(operand.mask >> 2 * pair & 3)) continue;
    const Value value = instruction_->saturates() ? b_(Code::Saturate, values[pair]) : values[pair];
    if (b_.names)
      b_.name(value, {.text = register_text(*instruction_, operand) + (pair ? ".zw" : ".xy"),
                      .number = ir::Number::Float});
    std::ranges::copy(ir::split_words(b_, value), &words[2 * pair]);
  }
  store_all(operand, words);
}

}  // namespace fp::dxbc
