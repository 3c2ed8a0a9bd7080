// A shader as scalar operations in SSA form, whichever bytecode it came from. It has no calls.
#pragma once

#include <array>
#include <optional>
#include <ranges>
#include <string>

#include "base/bytes.h"
#include "ir/operations.h"
#include "ir/stage.h"

namespace fp::ir {

// docs/cpu.md states these.
constexpr size_t kMostOps = 2'000'000;
constexpr size_t kDeepestNesting = 256;
constexpr uint64_t kMostVariableBytes = kMiB;

// Those of three components have three in a row.
enum class System : uint8_t {
  None,
  Position,
  ClipDistance,
  CullDistance,
  Layer,
  Viewport,
  Vertex,
  Instance,
  FirstVertex,
  FirstInstance,
  Primitive,
  FrontFacing,
  Sample,
  SampleCount,
  Coverage,
  InnerCoverage,
  Barycentrics,
  ShadingRate,
  CullPrimitive,
  View,
  Target,
  Depth,
  StencilReference,
  EdgeFactor,
  InsideFactor,
  ControlPoint,
  GeometryInstance,
  IsHelper,
  Lane,
  LaneCount,
  IndexInGroup,
  Domain,
  Thread = Domain + 3,
  Group = Thread + 3,
  ThreadInGroup = Group + 3,
  Count = ThreadInGroup + 3
};

constexpr System operator+(System first, uint32_t component) {
  return static_cast<System>(std::to_underlying(first) + component);
}

// A row has four locations. The last rows are for what a bytecode gives no register.
constexpr uint32_t kRows = 40;
constexpr uint32_t kFirstSpareRow = 32;
constexpr uint32_t kLocations = kRows * 4;

enum class Interpolation : uint8_t { Flat, Perspective, Linear };
enum class Spot : uint8_t { Centre, Centroid, Sample };

// An input or an output, within one row.
struct Element {
  std::string semantic;
  uint32_t index = 0;
  System system{};
  Number number = Number::Float;
  uint32_t location = 0;
  uint32_t components = 1;
  uint32_t stream = 0;
  Interpolation interpolation{};
  Spot spot{};

  std::string name() const { return index == 0 ? semantic : semantic + std::to_string(index); }
};

// The numbers are those of Direct3D's types of range.
enum class Access : uint8_t { ReadOnly, ReadWrite, Constants, Sampler };

struct Resource {
  Access access{};
  Shape shape{};
  bool multisampled = false;
  bool in_heap = false;  // The shader gives its slot there, and it has no register.
  bool ordered = false;  // Pixels reach it in the order of their primitives.
  Number number{};
  uint32_t space = 0;
  uint32_t first = 0;
  uint32_t count = 1;
  uint32_t stride = 0;  // Or the size of a constant buffer.

  bool operator==(const Resource&) const = default;
};

// A table is never written, and a payload comes from the stage before.
enum class Space : uint8_t { Private, Group, Table, Payload };

struct Variable {
  Space space{};
  uint32_t bytes = 0;
  Bytes initial;
  std::string name;
};

struct Block {
  std::vector<Value> ops;
  std::vector<uint32_t> next;
  std::vector<uint32_t> previous;
  std::vector<uint32_t> repeats;  // The first blocks of the loops that end here, innermost first.
};

// Only a loop's edge leads to an earlier block, and a loop's blocks stand together.
struct Function {
  std::vector<Block> blocks;
};

enum class Domain : uint8_t { None, Isoline, Triangle, Quad };
enum class Partitioning : uint8_t { None, Integer, PowerOfTwo, FractionalOdd, FractionalEven };
enum class Tessellated : uint8_t { None, Points, Lines, Clockwise, Anticlockwise };

struct SourceFile {
  std::string name;
  std::string text;
};

struct ListedInstruction {
  std::string text;
  uint32_t file = 0;
  uint32_t line = 0;  // 0 if it has no source.
};

struct Label {
  std::string text;
  Number number{};
  bool in_source = false;  // Else it is a register.
};

// What only people need.
struct Listing {
  std::string disassembly;
  std::vector<ListedInstruction> instructions;
  std::vector<SourceFile> files;
  std::vector<Label> labels;
};

struct Module {
  Stage stage{};
  std::vector<Op> ops;
  // A hull shader has that of its control points, which may have no blocks, and that of its patch.
  std::vector<Function> functions;
  std::vector<Resource> resources;
  std::vector<Variable> variables;
  std::vector<std::string> lacks;
  std::vector<Element> inputs, outputs;
  std::vector<Element> patch;  // Or a mesh shader's outputs for each primitive.
  Listing listing;

  std::array<uint32_t, 3> group{1, 1, 1};
  std::array<uint32_t, 2> wave_sizes{0, UINT32_MAX};  // The least and the most that it accepts.
  bool tests_early = false;
  bool keeps_denormals = false;
  bool waves_have_helpers = false;

  uint32_t output_corners = 3;  // Of a primitive that it makes.
  uint32_t most_vertices = 0;   // Or a hull shader's control points.
  uint32_t most_primitives = 0;
  uint32_t instances = 1;
  Domain domain{};
  Partitioning partitioning{};
  Tessellated tessellated{};
  float greatest_factor = 64;

  const Op& operator[](Value value) const { return ops[value]; }

  std::optional<uint64_t> constant(Value value) const {
    return ops[value].code == Code::Constant ? std::optional(ops[value].bits) : std::nullopt;
  }

  // The operations that can run, block by block.
  auto values() const {
    return functions | std::views::transform(&Function::blocks) | std::views::join |
           std::views::transform(&Block::ops) | std::views::join;
  }

  bool has(auto is_wanted) const {
    for (const Value value : values()) {
      if (is_wanted(ops[value])) return true;
    }
    return false;
  }
  bool has(Code code) const {
    return has([code](const Op& op) { return op.code == code; });
  }
};

// Null if there is none.
inline const Element* element_for(const std::vector<Element>& elements, System system) {
  for (const Element& each : elements) {
    if (each.system == system) return &each;
  }
  return nullptr;
}

}  // namespace fp::ir
