#include "d3d12/shader/dxil_declarations.h"

#include <bit>

#include "base/error.h"
#include "d3d12/shader/bitstream.h"
#include "d3d12/shader/program_fields.h"

namespace fp::dxil {
namespace {

using ir::System;

ir::Number number_of_component(uint32_t type) {
  constexpr uint32_t kFirstFloat = 8, kLastFloat = 16;
  if (type >= kFirstFloat && type <= kLastFloat) return ir::Number::Float;
  return type < kFirstFloat && type % 2 == 0 ? ir::Number::Int : ir::Number::Uint;
}

void set_kind(uint32_t kind, ir::Resource& resource) {
  using enum ir::Shape;
  constexpr uint32_t kMultisampled = 3, kMultisampledArray = 8;
  constexpr std::array kShapes{Unknown, Line,  Plane,  Plane, Volume,     Cube,    Lines,   Planes,
                               Planes,  Cubes, Buffer, Raw,   Structured, Unknown, Unknown, Buffer};
  resource.shape = kind < kShapes.size() ? kShapes[kind] : Unknown;
  resource.multisampled = kind == kMultisampled || kind == kMultisampledArray;
}

System system_of_semantic(uint32_t kind) {
  using enum System;
  constexpr std::array kSystems{
      None,         Vertex,       Instance,         Position,      Layer,        Viewport,
      ClipDistance, CullDistance, ControlPoint,     None,          Primitive,    GeometryInstance,
      Sample,       FrontFacing,  Coverage,         InnerCoverage, Target,       Depth,
      Depth,        Depth,        StencilReference, None,          None,         None,
      None,         EdgeFactor,   InsideFactor,     View,          Barycentrics, ShadingRate,
      CullPrimitive};
  return kind < kSystems.size() ? kSystems[kind] : None;
}

Declarations::Signature read_elements(const Program& p, Node list, bool are_inputs,
                                      std::vector<ir::Element>& all) {
  enum Operand : uint8_t {
    Id,
    Name,
    Component,
    Semantic,
    Indices,
    Interpolation,
    Rows,
    Columns,
    FirstRow,
    FirstColumn,
    Tags
  };
  constexpr uint32_t kStreamTag = 0;
  Declarations::Signature firsts;
  uint32_t spare_row = ir::kFirstSpareRow;
  for (const Node node : p.operands(list)) {
    const auto number = [&](Operand which) { return p.integer_at(node, which); };
    const Node stream = p.tagged(p.operand(node, Tags), kStreamTag);
    ir::Element element{.semantic = p.string(p.operand(node, Name)),
                        .system = system_of_semantic(number(Semantic)),
                        .number = number_of_component(number(Component)),
                        .location = number(FirstRow) * 4 + number(FirstColumn),
                        .components = number(Columns),
                        .stream = stream ? p.integer(stream) : 0};
    if (number(FirstRow) == UINT32_MAX)
      element.location = are_inputs ? spare_row++ * 4 : spare_location(element.system);
    set_interpolation(number(Interpolation), element);
    firsts[number(Id)] = element;
    for (uint32_t row = 0; row < number(Rows); ++row, element.location += 4) {
      if (element.location >= ir::kLocations ||
          element.components - 1 >= 4 - element.location % 4 || all.size() > 4 * ir::kLocations)
        bad_input("{} lies past the last register", element.semantic);
      element.index = p.integer_at(p.operand(node, Indices), row);
      all.push_back(element);
    }
  }
  return firsts;
}

ir::Resource read_resource(const Program& p, Node node, ir::Access access) {
  enum Operand : uint8_t { Space = 3, First, Count, KindOrSize, Ordered = 9 };
  constexpr uint32_t kComponentTag = 0, kStrideTag = 1;
  ir::Resource resource{.access = access,
                        .space = p.integer_at(node, Space),
                        .first = p.integer_at(node, First),
                        .count = p.integer_at(node, Count)};
  if (access == ir::Access::Constants) resource.stride = p.integer_at(node, KindOrSize);
  if (access > ir::Access::ReadWrite) return resource;
  set_kind(p.integer_at(node, KindOrSize), resource);
  resource.ordered = access == ir::Access::ReadWrite && p.integer_at(node, Ordered) != 0;
  const Node tags = p.operands(node).back();
  if (const Node component = p.tagged(tags, kComponentTag))
    resource.number = number_of_component(p.integer(component));
  if (const Node stride = p.tagged(tags, kStrideTag)) resource.stride = p.integer(stride);
  return resource;
}

void read_resources(const Program& p, Declarations& declared, ir::Module& module) {
  enum Operand : uint8_t { Id, Symbol };
  for (const Node lists : p.named("dx.resources")) {
    for (uint32_t kind = 0; kind <= std::to_underlying(ir::Access::Sampler); ++kind) {
      for (const Node node : p.operands(p.operand(lists, kind))) {
        const uint32_t place = module.resources.size();
        const ir::Resource& added =
            module.resources.emplace_back(read_resource(p, node, static_cast<ir::Access>(kind)));
        declared.by_id[{kind, p.integer_at(node, Id)}] = place;
        declared.by_register[{kind, added.space, added.first}] = place;
        if (const Node symbol = p.operand(node, Symbol)) {
          const Definition& named = p.value(p.value_of(symbol));
          const bool is_cast =
              named.kind == Definition::Kind::Constant && named.code == ConstantCast;
          declared.by_variable[is_cast ? field_at(named.fields, 2) : p.value_of(symbol)] = place;
        }
      }
    }
  }
}

void read_properties(const Program& p, Node tags, Declarations& declared, ir::Module& module) {
  enum Tag : uint8_t {
    Flags,
    Geometry,
    Domain,
    Hull,
    Threads,
    Mesh = 9,
    Amplification,
    WaveSize,
    WaveSizes = 23
  };
  constexpr uint32_t kEarlyTests = 1 << 3, kNative16Bits = 1 << 23;
  const auto set_group = [&](Node node) {
    module.group = {p.integer_at(node, 0), p.integer_at(node, 1), p.integer_at(node, 2)};
  };
  if (const Node flags = p.tagged(tags, Flags)) {
    module.tests_early = p.integer(flags) & kEarlyTests;
    declared.has_16_bit_types = p.integer(flags) & kNative16Bits;
  }
  if (const Node node = p.tagged(tags, Threads)) set_group(node);
  if (const Node node = p.tagged(tags, Amplification)) set_group(p.operand(node, 0));
  if (const Node node = p.tagged(tags, WaveSize)) module.wave_sizes.fill(p.integer_at(node, 0));
  if (const Node node = p.tagged(tags, WaveSizes))
    module.wave_sizes = {p.integer_at(node, 0),
                         std::max(p.integer_at(node, 0), p.integer_at(node, 1))};
  if (const Node node = p.tagged(tags, Geometry)) {
    module.most_vertices = p.integer_at(node, 1);
    module.output_corners = corners_of_strip(p.integer_at(node, 3));
    module.instances = p.integer_at(node, 4);
  }
  if (const Node node = p.tagged(tags, Hull)) {
    declared.entries.push_back(p.value_of(p.operand(node, 0)));
    module.most_vertices = p.integer_at(node, 2);
    module.domain = static_cast<ir::Domain>(p.integer_at(node, 3));
    module.partitioning = static_cast<ir::Partitioning>(p.integer_at(node, 4));
    module.tessellated = static_cast<ir::Tessellated>(p.integer_at(node, 5));
    module.greatest_factor = std::bit_cast<float>(p.integer_at(node, 6));
  }
  if (const Node node = p.tagged(tags, Mesh)) {
    set_group(p.operand(node, 0));
    module.most_vertices = p.integer_at(node, 1);
    module.most_primitives = p.integer_at(node, 2);
    module.output_corners = p.integer_at(node, 3) == 1 ? 2 : 3;
  }
}

}  // namespace

Declarations::Declarations(const Program& p, ir::Module& module) {
  using namespace std::string_view_literals;
  enum EntryOperand : uint8_t { Function = 0, Signatures = 2, Properties = 4 };
  module.stage = stage_of_version(p.version);
  module.keeps_denormals = p.attributes.contains("fp32-denorm-mode\0preserve"sv);
  module.waves_have_helpers = p.attributes.contains("waveops-include-helper-lanes");
  read_resources(p, *this, module);
  if (module.stage == Stage::Library) {
    // The others are lowered in the place of their calls.
    std::set<ValueId> called;
    for (const dxil::Function& function : p.functions) {
      for (const Instruction& each : function.blocks | std::views::join) {
        if (each.code == Call) called.insert(each.callee);
      }
    }
    for (const dxil::Function& function : p.functions) {
      if (!called.contains(function.id)) entries.push_back(function.id);
    }
    return;
  }
  if (p.named("dx.entryPoints").empty()) bad_input("it has no entry point");
  const Node entry = p.named("dx.entryPoints").front();
  // A hull shader that passes its control points on may have no function for them.
  if (const Node function = p.operand(entry, Function)) entries.push_back(p.value_of(function));
  if (const Node all = p.operand(entry, Signatures)) {
    inputs = read_elements(p, p.operand(all, 0), /*are_inputs=*/true, module.inputs);
    outputs = read_elements(p, p.operand(all, 1), /*are_inputs=*/false, module.outputs);
    patch = read_elements(p, p.operand(all, 2), /*are_inputs=*/false, module.patch);
  }
  read_properties(p, p.operand(entry, Properties), *this, module);
  if (module.stage == Stage::Hull && entries.size() == 1) module.functions.emplace_back();
  if (module.functions.size() + entries.size() != (module.stage == Stage::Hull ? 2 : 1))
    bad_input("it has no entry point");
}

ir::Resource resource_in_heap(uint32_t basics, uint32_t detail) {
  constexpr uint32_t kConstants = 13, kSampler = 14, kIsUav = 1 << 12, kIsOrdered = 1 << 13;
  const uint32_t kind = basics & UINT8_MAX;
  ir::Resource resource{.access = kind == kConstants ? ir::Access::Constants
                                  : kind == kSampler ? ir::Access::Sampler
                                  : basics & kIsUav  ? ir::Access::ReadWrite
                                                     : ir::Access::ReadOnly,
                        .in_heap = true,
                        .ordered = (basics & kIsOrdered) != 0,
                        .count = kUnbounded};
  set_kind(kind, resource);
  if (resource.shape == ir::Shape::Structured || kind == kConstants) resource.stride = detail;
  if (resource.shape >= ir::Shape::Buffer)
    resource.number = number_of_component(detail & UINT8_MAX);
  return resource;
}

}  // namespace fp::dxil
