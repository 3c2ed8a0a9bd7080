// Lowers the instructions that reach a resource, the group's memory, or an input elsewhere in a
// pixel.
#include "base/error.h"
#include "d3d12/shader/dxbc_lowering.h"
#include "ir/compounds.h"

namespace fp::dxbc {
namespace {

using ir::Code;
using ir::SampleOperand;
using ir::Value;
using ir::Width;

// The instruction that one with a status does too.
Opcode without_status(Opcode opcode) {
  using enum Opcode;
  constexpr std::array kPlain{Gather4,   Gather4C,   Gather4Po, Gather4PoC,   Ld,
                              LdMs,      LdUavTyped, LdRaw,     LdStructured, SampleL,
                              SampleCLz, Sample,     SampleB,   SampleD,      SampleC};
  return is_between(opcode, Gather4S, SampleCClS)
             ? kPlain[std::to_underlying(opcode) - std::to_underlying(Gather4S)]
             : opcode;
}

std::optional<ir::Combine> combine_of(Opcode opcode) {
  using enum Opcode;
  switch (opcode) {
    case AtomicAnd:
    case ImmAtomicAnd: return ir::Combine::And;
    case AtomicOr:
    case ImmAtomicOr: return ir::Combine::Or;
    case AtomicXor:
    case ImmAtomicXor: return ir::Combine::Xor;
    case AtomicIadd:
    case ImmAtomicIadd: return ir::Combine::Add;
    case AtomicImax:
    case ImmAtomicImax: return ir::Combine::Max;
    case AtomicImin:
    case ImmAtomicImin: return ir::Combine::Min;
    case AtomicUmax:
    case ImmAtomicUmax: return ir::Combine::UMax;
    case AtomicUmin:
    case ImmAtomicUmin: return ir::Combine::UMin;
    case AtomicCmpStore:
    case ImmAtomicCmpExch: return ir::Combine::CompareExchange;
    case ImmAtomicExch: return ir::Combine::Exchange;
    default: return std::nullopt;
  }
}

class AccessLowering {
 public:
  AccessLowering(const Instruction& instruction, Registers& registers, ir::Builder& builder)
      : in_(instruction),
        r_(registers),
        b_(builder),
        opcode_(without_status(instruction.opcode)),
        first_(opcode_ == in_.opcode ? 1 : 2) {}

  bool lower() {
    using enum Opcode;
    if (const std::optional<ir::Combine> combine = combine_of(opcode_)) return atomic(*combine);
    if (is_between(opcode_, Sample, SampleB) || is_between(opcode_, Gather4C, Gather4PoC) ||
        opcode_ == Gather4 || opcode_ == Lod)
      return sample();
    switch (opcode_) {
      case Ld:
      case LdMs:
      case LdUavTyped: return load_texel();
      case StoreUavTyped: return store_texel();
      case LdRaw:
      case LdStructured: return load_words();
      case StoreRaw:
      case StoreStructured: return store_words();
      case ImmAtomicAlloc:
      case ImmAtomicConsume:
        return give_all(
            b_.add({.code = Code::Counter,
                    .width = Width::Word,
                    .operands = {view(1).handle, b_.word(opcode_ == ImmAtomicAlloc ? 1 : -1)}}),
            ir::Number::Uint);
      case Resinfo: return texture_size();
      case Bufinfo: return give_all(size_of(view(1), b_.word(0))[0], ir::Number::Uint);
      case Sampleinfo: return sample_count();
      case Samplepos:
        return give(
            b_.parts({.code = Code::SamplePosition, .operands = {samples_in(1), r_.read(2)}}, 2), 1,
            ir::Number::Float);
      case EvalCentroid:
      case EvalSampleIndex:
      case EvalSnapped: return evaluate();
      default: return false;
    }
  }

 private:
  Registers::Memory view(size_t operand) {
    const Registers::Memory found = r_.memory(operand);
    if (found.variable)
      bad_input("an instruction {} is given the group's memory", in_.facts().name);
    return found;
  }

  // The resource's operand has the swizzle. Every tile is mapped, so a status is all ones.
  bool give(std::vector<Value> parts, size_t resource, ir::Number number) {
    parts.resize(4, b_.word(0));
    Registers::Lanes lanes;
    for (uint32_t lane = 0; lane < lanes.size(); ++lane)
      lanes[lane] = parts[in_.operand(resource).swizzle[lane]];
    r_.write(0, lanes, number);
    if (first_ == 2) {
      lanes.fill(b_.word(UINT32_MAX));
      r_.write(1, lanes, ir::Number::Uint);
    }
    return true;
  }

  bool give_all(Value value, ir::Number number) {
    r_.write(0, {value, value, value, value}, number);
    return true;
  }

  Value offset(uint32_t axis) { return b_.word(in_.texel_offset[axis]); }

  bool sample() {
    using enum Opcode;
    const bool has_offsets = opcode_ == Gather4Po || opcode_ == Gather4PoC;
    const size_t texture_at = first_ + 1 + has_offsets;
    const Registers::Memory texture = view(texture_at);
    const ir::Shape shape = texture.declared.shape;
    ir::Op op =
        ir::sample_at(b_, shape, texture.handle, view(texture_at + 1).handle, r_.read_all(first_));
    size_t next = texture_at + 2;
    for (uint32_t axis = 0; axis < ir::axes_of(shape); ++axis) {
      op.operands[SampleOperand::Offset + axis] =
          has_offsets && axis < 2 ? r_.read_integer(first_ + 1, axis) : offset(axis);
      if (opcode_ != SampleD) continue;
      op.operands[SampleOperand::AcrossX + axis] = r_.read(next, axis);
      op.operands[SampleOperand::AcrossY + axis] = r_.read(next + 1, axis);
    }
    if (opcode_ == SampleD) next += 2;
    op.compares =
        opcode_ == SampleC || opcode_ == SampleCLz || opcode_ == Gather4C || opcode_ == Gather4PoC;
    if (op.compares) op.operands[SampleOperand::Reference] = r_.read(next++);
    if (opcode_ == SampleL || opcode_ == SampleB)
      op.operands[SampleOperand::Level] = r_.read(next++);
    if (is_between(in_.opcode, SampleClS, SampleCClS))
      op.operands[SampleOperand::Clamp] = r_.read(next);
    op.place = in_.operand(texture_at + 1).swizzle[0];
    const ir::Sampling how = opcode_ == SampleL || opcode_ == SampleCLz ? ir::Sampling::Level
                             : opcode_ == SampleD                       ? ir::Sampling::Gradient
                             : opcode_ == Lod                       ? ir::Sampling::LevelOfDetail
                             : is_between(opcode_, Sample, SampleB) ? ir::Sampling::Implicit
                                                                    : ir::Sampling::Gather;
    op.mode = std::to_underlying(how);
    return give(b_.parts(std::move(op), 4), texture_at,
                opcode_ == Lod ? ir::Number::Float : texture.declared.number);
  }

  ir::Op at_texel(Code code, const Registers::Memory& texture, size_t address) {
    const ir::Shape shape = texture.declared.shape;
    Registers::Lanes coordinates{};
    for (uint32_t lane = 0; lane < ir::axes_of(shape) + ir::is_array(shape); ++lane)
      coordinates[lane] = r_.read_integer(address, lane);
    for (uint32_t axis = 0; axis < ir::axes_of(shape); ++axis)
      coordinates[axis] = b_(Code::Add, coordinates[axis], offset(axis));
    const auto [x, y, z] = ir::texel_address(b_, shape, coordinates);
    return {.code = code, .shape = shape, .operands = {texture.handle, x, y, z}};
  }

  bool load_texel() {
    const Registers::Memory texture = view(first_ + 1);
    ir::Op op = at_texel(Code::TexelLoad, texture, first_);
    const bool has_mip = opcode_ == Opcode::Ld && ir::is_texture(op.shape);
    op.operands.push_back(opcode_ == Opcode::LdMs ? r_.read(first_ + 2) : b_.word(0));
    op.operands.push_back(has_mip ? r_.read(first_, 3) : b_.word(0));
    return give(b_.parts(std::move(op), 4), first_ + 1, texture.declared.number);
  }

  bool store_texel() {
    ir::Op op = at_texel(Code::TexelStore, view(0), 1);
    op.operands.push_back(b_.word(0));
    for (const Value value : r_.read_all(2)) op.operands.push_back(value);
    b_.add(std::move(op));
    return true;
  }

  struct Place {
    Value element = 0;
    Value offset = 0;
  };

  Place place_at(size_t operand, bool is_structured) {
    return is_structured ? Place{r_.read_integer(operand), r_.read_integer(operand + 1)}
                         : Place{b_.word(0), r_.read_integer(operand)};
  }

  // `word` counts from the place.
  ir::Op at_words(const Registers::Memory& memory, Code in_group, Code in_buffer, Place place,
                  uint32_t word = 0) {
    const Value offset = b_(Code::Add, place.offset, b_.word(word * kWord));
    const uint32_t stride = memory.declared.stride;
    if (!memory.variable)
      return {.code = in_buffer,
              .shape = memory.declared.shape,
              .bits = stride,
              .operands = {memory.handle, place.element, offset}};
    const Value element =
        b_(Code::UMin, place.element, b_.word(b_.module.variables[*memory.variable].bytes));
    return {.code = in_group,
            .place = *memory.variable,
            .operands = {b_(Code::Add, b_(Code::Mul, element, b_.word(stride)), offset)}};
  }

  bool load_words() {
    const bool is_structured = opcode_ == Opcode::LdStructured;
    const size_t resource = first_ + 1 + is_structured;
    const Registers::Memory memory = r_.memory(resource);
    const Place place = place_at(first_, is_structured);
    uint32_t wanted = 0;
    for (uint32_t lane = 0; lane < 4; ++lane)
      wanted |= (r_.mask(0) >> lane & 1) << in_.operand(resource).swizzle[lane];
    // Each run of words is one access, so that none reaches what the shader does not read.
    std::vector<Value> words(4, b_.word(0));
    while (wanted != 0) {
      const uint32_t word = std::countr_zero(wanted);
      const uint32_t count = memory.variable ? 1 : std::countr_one(wanted >> word);
      ir::Op op = at_words(memory, Code::Load, Code::BufferLoad, place, word);
      if (memory.variable) {
        op.width = Width::Word;
        words[word] = b_.add(std::move(op));
      } else {
        std::ranges::copy(b_.parts(std::move(op), count), &words[word]);
      }
      wanted &= ~(((1U << count) - 1) << word);
    }
    return give(words, resource, ir::Number::Bits);
  }

  bool store_words() {
    const bool is_structured = opcode_ == Opcode::StoreStructured;
    const Registers::Memory memory = r_.memory(0);
    const Place place = place_at(1, is_structured);
    const uint32_t count = std::bit_width(r_.mask(0));
    const uint32_t at_once = memory.variable ? 1 : count;
    for (uint32_t word = 0; word < count; word += at_once) {
      ir::Op op = at_words(memory, Code::Store, Code::BufferStore, place, word);
      op.count = at_once;
      for (uint32_t lane = word; lane < word + at_once; ++lane)
        op.operands.push_back(r_.read(2 + is_structured, lane));
      b_.add(std::move(op));
    }
    return true;
  }

  bool atomic(ir::Combine combine) {
    const size_t first = opcode_ >= Opcode::ImmAtomicIadd;
    const Registers::Memory memory = r_.memory(first);
    const ir::Shape shape = memory.declared.shape;
    ir::Op op = shape > ir::Shape::Structured
                    ? at_texel(Code::TexelAtomic, memory, first + 1)
                    : at_words(memory, Code::Atomic, Code::BufferAtomic,
                               shape == ir::Shape::Structured
                                   ? Place{r_.read(first + 1, 0), r_.read(first + 1, 1)}
                                   : place_at(first + 1, false));
    const bool compares = combine == ir::Combine::CompareExchange;
    op.width = Width::Word;
    op.mode = std::to_underlying(combine);
    op.operands.push_back(r_.read(first + 2 + compares));
    op.operands.push_back(compares ? r_.read(first + 2) : b_.word(0));
    const Value found = b_.add(std::move(op));
    return first == 0 || give_all(found, in_.facts().gives);
  }

  std::vector<Value> size_of(const Registers::Memory& resource, Value mip) {
    return b_.parts({.code = Code::Size,
                     .shape = resource.declared.shape,
                     .bits = resource.declared.stride,
                     .operands = {resource.handle, mip}},
                    std::to_underlying(ir::SizePart::Samples) + 1);
  }

  bool texture_size() {
    const Registers::Memory texture = view(2);
    const ir::Shape shape = texture.declared.shape;
    std::array size = ir::listed_size(b_, shape, size_of(texture, r_.read(1)));
    const uint32_t type = in_.field(D3D10_SB_RESINFO_INSTRUCTION_RETURN_TYPE_MASK);
    const bool is_whole = type == D3D10_SB_RESINFO_INSTRUCTION_RETURN_UINT;
    for (uint32_t lane = 0; lane < size.size() && !is_whole; ++lane) {
      size[lane] = b_(Code::UToF, size[lane]);
      if (type == D3D10_SB_RESINFO_INSTRUCTION_RETURN_RCPFLOAT &&
          lane < (ir::is_cube(shape) ? 2 : ir::axes_of(shape)))
        size[lane] = b_(Code::FDiv, b_.real(1), size[lane]);
    }
    return give({size.begin(), size.end()}, 2, is_whole ? ir::Number::Uint : ir::Number::Float);
  }

  Value samples_in(size_t operand) {
    if (in_.operand(operand).type == D3D10_SB_OPERAND_TYPE_RASTERIZER)
      return b_.system(ir::System::SampleCount);
    return size_of(view(operand), b_.word(0)).back();
  }

  bool sample_count() {
    const bool is_whole =
        in_.field(D3D10_SB_INSTRUCTION_RETURN_TYPE_MASK) == D3D10_SB_INSTRUCTION_RETURN_UINT;
    return give({is_whole ? samples_in(1) : b_(Code::UToF, samples_in(1))}, 1,
                is_whole ? ir::Number::Uint : ir::Number::Float);
  }

  bool evaluate() {
    const bool is_offset = opcode_ == Opcode::EvalSnapped,
               is_centroid = opcode_ == Opcode::EvalCentroid;
    Registers::Lanes values{};
    for (uint32_t lane = 0; lane < values.size(); ++lane) {
      if (!(r_.mask(0) >> lane & 1)) continue;
      ir::Op op = r_.input(1, lane);
      op.code = Code::Evaluate;
      op.mode = std::to_underlying(is_offset     ? ir::Evaluation::Offset
                                   : is_centroid ? ir::Evaluation::Centroid
                                                 : ir::Evaluation::Sample);
      op.operands.push_back(is_centroid ? b_.word(0) : r_.read(2, 0));
      op.operands.push_back(is_offset ? r_.read(2, 1) : b_.word(0));
      values[lane] = b_.add(std::move(op));
    }
    r_.write(0, values, ir::Number::Float);
    return true;
  }

  const Instruction& in_;
  Registers& r_;
  ir::Builder& b_;
  Opcode opcode_;
  size_t first_;  // The operand that follows the results.
};

}  // namespace

bool lower_access(const Instruction& instruction, Registers& registers, ir::Builder& builder) {
  return AccessLowering(instruction, registers, builder).lower();
}

}  // namespace fp::dxbc
