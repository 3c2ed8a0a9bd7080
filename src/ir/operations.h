// The operations of the shader IR. Each takes and gives scalars of 32 or 64 bits.
//
// A truth value is 0 or all ones. A number of 16 bits is kept in 32: an integer with zeroes above
// it, and a float widened.
#pragma once

#include <cstdint>
#include <vector>

namespace fp::ir {

// The place of an operation in its module, which stands for its result too.
using Value = uint32_t;

enum class Width : uint8_t { None, Word, Wide };

// How bits are meant. A move does not say.
enum class Number : uint8_t { Bits, Float, Int, Uint, Bool };

// The comments list the operands, and then the fields of Op that count.
enum class Code : uint8_t {
  Constant,  // bits. It is in no block, nor is the next.
  Undefined,
  Phi,     // One for each of its block's `previous`.
  Part,    // An operation with several results, which it follows directly; place.
  Name,    // What the program calls a value from here on; place, among the listing's labels.
  Opaque,  // What cannot be run; place, among the module's lacks, and mode, an Effect.

  // Arithmetic, which depends on nothing but its operands. These give floats.
  FAdd,
  FSub,
  FMul,
  FDiv,
  FRem,
  Fma,
  FMin,
  FMax,
  FNeg,
  FAbs,
  Saturate,
  Sqrt,
  Rsqrt,
  Exp2,
  Log2,
  Sin,
  Cos,
  Tan,
  Asin,
  Acos,
  Atan,
  Sinh,
  Cosh,
  Tanh,
  Fraction,
  Round,
  Floor,
  Ceil,
  Trunc,
  IToF,
  UToF,
  FToF,
  FromHalf,
  // These give truth values. Of the floats' comparisons, only FNe holds for a NaN.
  FEq,
  FNe,
  FLt,
  FLe,
  IsNormal,
  Eq,
  Ne,
  Lt,
  Le,
  ULt,
  ULe,
  // These give signed integers.
  Add,
  Sub,
  Mul,
  MulHigh,
  Div,
  Rem,
  Min,
  Max,
  Shr,
  FToI,
  SignExtend,
  LowestBit,
  HighestBit,
  // These give unsigned ones.
  UMulHigh,
  UDiv,
  URem,
  UMin,
  UMax,
  Shl,
  UShr,
  FToU,
  ZeroExtend,
  CountBits,
  ReverseBits,
  ToHalf,
  ToHalfTowardZero,
  And,
  Or,
  Xor,
  Select,

  // Across lanes.
  Derivative,  // value; mode, a Slope.
  QuadRead,    // value, lane.
  WaveRead,    // value, lane.
  WaveFirst,   // value.
  WaveMatch,   // value. It gives a bit for each lane that has the same.
  WaveReduce,  // value, the bits of the lanes that count; mode, a Combine.
  WavePrefix,  // The same, of the lanes before this one.

  // What a stage takes and hands on. `place` is a location, to which four times `row` is added.
  System,    // place, a System.
  Input,     // row.
  Evaluate,  // row, two arguments; mode, an Evaluation.
  Fetch,     // row, entry; mode, a Shelf.
  Output,    // row, value.
  Put,       // row, entry, value; mode, a Shelf.
  Emit,      // place, a stream.
  Cut,
  Discard,       // condition.
  DispatchMesh,  // x, y, z, the payload's offset; place, its variable.

  // `place` is a variable, and `size` is in bytes.
  Load,    // offset.
  Store,   // offset, value.
  Atomic,  // offset, value, what it must equal; mode, a Combine.

  Handle,  // register or slot; place, a resource.
  // All from here to Sample start with a handle.
  ConstantLoad,    // offset.
  BufferLoad,      // element, offset; bits, the stride; count parts, each of `size` bytes.
  BufferStore,     // element, offset, values.
  BufferAtomic,    // element, offset, value, what it must equal.
  TexelLoad,       // x, y, layer or depth, sample, mip. It has four parts.
  TexelStore,      // x, y, layer or depth, sample, four values.
  TexelAtomic,     // x, y, layer or depth, value, what it must equal.
  Counter,         // what to add. It gives the lower of the old and the new count.
  Size,            // mip. Its parts are a SizePart's.
  Sample,          // A SampleOperand's; mode, a Sampling.
  SamplePosition,  // count of samples, index. It has two parts.

  Barrier,  // mode, BarrierBits.
  Branch,   // Ends each block. With a condition, the first of two `next` is for true.
};

constexpr bool is_arithmetic(Code code) { return code >= Code::FAdd && code <= Code::Select; }
constexpr bool takes_handle(Code code) {
  return code >= Code::ConstantLoad && code <= Code::Sample;
}
constexpr bool is_atomic(Code code) {
  return code == Code::Atomic || code == Code::BufferAtomic || code == Code::TexelAtomic;
}
constexpr bool changes_contents(Code code) {
  return code == Code::BufferStore || code == Code::BufferAtomic || code == Code::TexelStore ||
         code == Code::TexelAtomic;
}

// Whether it matters even if nothing uses its result.
constexpr bool has_effect(Code code) {
  return code == Code::Opaque || (code >= Code::Output && code <= Code::DispatchMesh) ||
         code == Code::Store || code == Code::Atomic || changes_contents(code) ||
         code == Code::Counter || code >= Code::Barrier;
}

constexpr Number number_given_by(Code code) {
  if (code == Code::Derivative || code == Code::Evaluate) return Number::Float;
  if (!is_arithmetic(code) || code >= Code::And) return Number::Bits;
  return code < Code::FEq        ? Number::Float
         : code < Code::Add      ? Number::Bool
         : code < Code::UMulHigh ? Number::Int
                                 : Number::Uint;
}

// What an opaque operation may do.
enum class Effect : uint8_t {
  None,
  Reads,    // The resources whose handles it takes.
  Stores,   // To the first of those.
  Queries,  // It reads and changes the state of ray queries.
  HandsOn,  // To another shader or stage, with the memory that it names.
  Anything,
};

enum class Combine : uint8_t {
  Add,
  Sub,
  Mul,
  And,
  Or,
  Xor,
  Min,
  Max,
  UMin,
  UMax,
  FAdd,
  FMul,
  FMin,
  FMax,
  Exchange,
  CompareExchange
};

enum class Slope : uint8_t { CoarseX, CoarseY, FineX, FineY };

// Where in a pixel an input is taken: at a sample, or at an offset in sixteenths. A corner's value
// is not interpolated at all.
enum class Evaluation : uint8_t { Centroid, Sample, Offset, Corner };

// Vertices, or rows like them, that several threads share.
enum class Shelf : uint8_t {
  Vertices,
  ControlPoints,
  Patch,
  MeshVertices,
  MeshPrimitives,
  MeshIndices,
  MeshCounts
};
constexpr size_t kShelves = 7;

enum class Sampling : uint8_t { Implicit, Level, Gradient, Gather, LevelOfDetail };

// `level` is a bias unless the level is given. A gather's channel is the Op's `place`.
struct SampleOperand {
  enum : uint8_t {
    Texture,
    Sampler,
    U,
    Layer = U + 3,
    Offset,
    Level = Offset + 3,
    Reference,
    Clamp,
    AcrossX,
    AcrossY = AcrossX + 3,
    Count = AcrossY + 3
  };
};

// A buffer's width is in elements, or in bytes if it is raw.
enum class SizePart : uint8_t { Width, Height, Depth, Mips, Samples };
constexpr uint8_t kMostParts = 8;

enum BarrierBits : uint8_t { kWaitsForGroup = 1, kOrdersGroupMemory = 2, kOrdersResources = 4 };

enum class Shape : uint8_t {
  Unknown,
  Raw,
  Structured,
  Buffer,
  Line,
  Lines,
  Plane,
  Planes,
  Volume,
  Cube,
  Cubes
};

constexpr bool is_array(Shape shape) {
  return shape == Shape::Lines || shape == Shape::Planes || shape == Shape::Cubes;
}
constexpr bool is_cube(Shape shape) { return shape >= Shape::Cube; }
constexpr bool is_texture(Shape shape) { return shape >= Shape::Line; }
// How many coordinates come before an array's layer.
constexpr uint32_t axes_of(Shape shape) {
  return shape >= Shape::Volume ? 3 : shape >= Shape::Plane ? 2 : 1;
}

struct Op {
  Code code{};
  Width width = Width::None;
  uint8_t mode = 0;
  uint8_t size = 4;
  uint8_t count = 0;
  Shape shape{};            // As the shader declares its resource.
  bool compares = false;    // Of a Sample.
  bool is_relaxed = false;  // A GPU may work it out in 16 bits.
  uint32_t place = 0;
  uint32_t instruction = 0;  // The original one, counted from 0.
  uint64_t bits = 0;
  std::vector<Value> operands;

  template <class Mode>
  Mode as() const {
    return static_cast<Mode>(mode);
  }
};

}  // namespace fp::ir
