// What the parts that lower SPIR-V to the IR share. All here throws an Error for bad input.
#pragma once

#include <algorithm>
#include <bit>

#include "vulkan/shader/disassembler.h"
#include "vulkan/shader/ports.h"
#include "vulkan/shader/read_module.h"
#include "vulkan/shader/uses.h"
#include "vulkan/shader/values.h"

namespace fp::vk::spirv {

// A variable of a thread or of a group.
struct Storage {
  const Type* type = nullptr;
  std::vector<ir::Local> registers;  // Empty if it is in memory.
  uint32_t variable = 0;
  uint32_t cell_bytes = 0;  // What each scalar takes there.
};

struct Lowering {
  using Frame = std::unordered_map<Id, Held>;

  Held get(Id id);
  void define(Id id, Held value);
  // Counts work that adds no operation, and so would meet no other limit.
  void spend(uint64_t steps);
  // The result of what cannot be run.
  Held lacking(std::string_view lack, const Type& type, Parts operands = {});
  void lacks(std::string_view lack) { b.opaque(lack, ir::Effect::Anything, {}); }
  Value handle(ir::Resource resource, Value element);
  // A word of the Constants in kCallSpace.
  Value call_constant(uint32_t slot, Value offset);

  const Declarations& declared;
  const Binary& binary;
  const Uses& uses;
  ir::Builder& b;
  const Disassembler* names = nullptr;  // Null if no listing is wanted.
  // The variables that cannot be registers. If one is added, the lowering must start again.
  std::set<Id>& indexed;

  Frame* frame = nullptr;
  Frame constants;
  std::unordered_map<Id, Storage> storages;
  std::unordered_map<Id, Port> ports;
  std::optional<uint32_t> group_block;  // The variable that all blocks of a group share.
  std::map<std::pair<uint32_t, uint32_t>, std::vector<uint32_t>> resources;  // By set and binding.
  uint64_t spent = 0;

  bool runs_for_each_sample = false;
  bool cuts_halves = false;  // It rounds them toward zero.
  bool is_interlocked = false;
  bool has_square_quads = false;
};

// One instruction as it is lowered.
struct Step {
  Held in(size_t operand) const { return l.get(each[operand]); }
  // Of an operand that is the id of a constant.
  uint64_t fixed(size_t operand) const;
  const Type& type() const { return l.declared.type(each.type); }
  const Type& scalar() const { return type().innermost(); }
  // The result, from the index of each of its scalars.
  Parts for_each_part(const std::function<Value(size_t)>& make) const;
  // The result of what cannot be run.
  Parts lacking(std::string_view lack) const;

  Lowering& l;
  ir::Builder& b;
  const Instruction& each;
};

// Each gives the result's parts, or nothing for an instruction of another sort.
std::optional<Parts> lower_arithmetic(const Step& s);
std::optional<Parts> lower_composite(const Step& s);
std::optional<Parts> lower_matrix(const Step& s);
std::optional<Parts> lower_extended(const Step& s);
std::optional<Parts> lower_memory(const Step& s);
std::optional<Parts> lower_atomic(const Step& s);
std::optional<Parts> lower_image(const Step& s);
std::optional<Parts> lower_subgroup(const Step& s);
std::optional<Parts> lower_stage(const Step& s);

Value to_half(Lowering& l, Value value);
Value determinant_of(ir::Builder& b, const Parts& matrix, size_t side);
Parts inverse_of(ir::Builder& b, const Parts& matrix, size_t side);
// Of GLSL.std.450: those that pack or unpack, Frexp and Ldexp; and the three that interpolate.
std::optional<Parts> lower_packing(const Step& s);
Parts lower_interpolation(const Step& s);

// In an open function, where a mode that cannot be run becomes a lack.
void apply_modes(Lowering& l);
// Lowers the entry point's function, with all that it calls.
void lower_entry(Lowering& l);

// All of it, with labels if there are `names`.
ir::Module lowered(const Declarations& declared, const Uses& uses, const Disassembler* names);

}  // namespace fp::vk::spirv
