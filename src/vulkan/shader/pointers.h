// Lowers variables, the pointers into them, and what is read and written through those.
#pragma once

#include "vulkan/shader/lowering.h"

namespace fp::vk::spirv {

// These set a variable to its first value. A function that runs once can start with it in memory.
void declare_global(Lowering& l, const Instruction& variable);
Held declare_variable(Lowering& l, const Instruction& variable, bool runs_once);

Held pointer_to(Lowering& l, const Instruction& variable);
Held follow_chain(const Step& s);
Held texel_pointer(const Step& s);
// Once a pointer has picked one buffer of an array, it leads into that buffer.
void enter_buffer(Lowering& l, Held& pointer, const Type& pointee);

Held load_through(Lowering& l, const Held& pointer);
void store_through(Lowering& l, const Held& pointer, const Held& value);

// Tells the debugger of a value that is the scalars of `whole` from `first` on.
void name_parts(Lowering& l, std::string_view name, const Type& whole, uint64_t first,
                const Held& value, bool in_source);

// The handles of one descriptor.
Parts load_handles(Lowering& l, const Held& pointer);

// For the homes in which types have offsets and strides.
Parts load_laid_out(Lowering& l, const Held& pointer, const Type& type);
void store_laid_out(Lowering& l, const Held& pointer, const Held& value);
// A pointer into the buffer in which an address lies. Any other stays as it is.
Held resolved(Lowering& l, const Held& pointer);
// The bytes from one part of a series to the next.
uint32_t stride_in(const Type& series, const Target& target);

// For inputs and outputs. `read` takes the place of a plain read of a slot.
using SlotReader = std::function<Value(const Slot&)>;
Parts load_port(Lowering& l, const Held& pointer, const SlotReader& read = {});
void store_port(Lowering& l, const Held& pointer, const Held& value);

}  // namespace fp::vk::spirv
