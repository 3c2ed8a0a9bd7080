// The methods of Registers that read signatures and declarations.
#include "base/error.h"
#include "d3d12/shader/dxbc_registers.h"
#include "d3d12/shader/program_fields.h"
#include "d3d12/shader/signature.h"

namespace fp::dxbc {
namespace {

using ir::System;

System system_of(const SignatureElement& element, bool leaves_pixel) {
  if (leaves_pixel) {
    if (element.register_number) return System::Target;
    return element.is("SV_Coverage")     ? System::Coverage
           : element.is("SV_StencilRef") ? System::StencilReference
                                         : System::Depth;
  }
  switch (element.system_value) {
    case D3D_NAME_POSITION: return System::Position;
    case D3D_NAME_CLIP_DISTANCE: return System::ClipDistance;
    case D3D_NAME_CULL_DISTANCE: return System::CullDistance;
    case D3D_NAME_RENDER_TARGET_ARRAY_INDEX: return System::Layer;
    case D3D_NAME_VIEWPORT_ARRAY_INDEX: return System::Viewport;
    case D3D_NAME_VERTEX_ID: return System::Vertex;
    case D3D_NAME_PRIMITIVE_ID: return System::Primitive;
    case D3D_NAME_INSTANCE_ID: return System::Instance;
    case D3D_NAME_IS_FRONT_FACE: return System::FrontFacing;
    case D3D_NAME_SAMPLE_INDEX: return System::Sample;
    case D3D_NAME_FINAL_QUAD_EDGE_TESSFACTOR:
    case D3D_NAME_FINAL_TRI_EDGE_TESSFACTOR:
    case D3D_NAME_FINAL_LINE_DETAIL_TESSFACTOR:
    case D3D_NAME_FINAL_LINE_DENSITY_TESSFACTOR: return System::EdgeFactor;
    case D3D_NAME_FINAL_QUAD_INSIDE_TESSFACTOR:
    case D3D_NAME_FINAL_TRI_INSIDE_TESSFACTOR: return System::InsideFactor;
    default: return System::None;
  }
}

std::vector<ir::Element> elements_of(const std::vector<SignatureElement>& signature,
                                     bool leaves_pixel = false) {
  std::vector<ir::Element> elements;
  for (const SignatureElement& each : signature) {
    if (each.mask == 0 || (!each.register_number && !leaves_pixel)) continue;
    if (each.register_number >= ir::kFirstSpareRow)
      bad_input("{} lies past the last register", each.semantic);
    const System system = system_of(each, leaves_pixel);
    const uint32_t first = std::countr_zero(each.mask);
    elements.push_back({.semantic = each.semantic,
                        .index = each.index,
                        .system = system,
                        .number = each.scalar.starts_with("uint")  ? ir::Number::Uint
                                  : each.scalar.starts_with("int") ? ir::Number::Int
                                                                   : ir::Number::Float,
                        .location = each.register_number ? *each.register_number * 4 + first
                                                         : spare_location(system),
                        .components = each.register_number ? std::bit_width(each.mask) - first : 1,
                        .stream = each.stream});
  }
  return elements;
}

void set_texels(const Instruction& declaration, ir::Resource& resource) {
  using enum ir::Shape;
  // In the order of D3D10_SB_RESOURCE_DIMENSION.
  constexpr std::array kShapes{Unknown, Buffer, Line,   Plane,  Plane, Volume,
                               Cube,    Lines,  Planes, Planes, Cubes};
  const uint32_t dimension = declaration.field(D3D10_SB_RESOURCE_DIMENSION_MASK);
  resource.shape = dimension < kShapes.size() ? kShapes[dimension] : Unknown;
  resource.multisampled = dimension == D3D10_SB_RESOURCE_DIMENSION_TEXTURE2DMS ||
                          dimension == D3D10_SB_RESOURCE_DIMENSION_TEXTURE2DMSARRAY;
  const uint32_t type = declaration.word(0) & D3D10_SB_RESOURCE_RETURN_TYPE_MASK;
  resource.number = type == D3D10_SB_RETURN_TYPE_SINT   ? ir::Number::Int
                    : type == D3D10_SB_RETURN_TYPE_UINT ? ir::Number::Uint
                                                        : ir::Number::Float;
}

}  // namespace

Registers::Registers(ir::Builder& builder, const Container& container, const Aliases& aliases,
                     bool has_ranges)
    : b_(builder), aliases_(aliases), has_ranges_(has_ranges) {
  b_.module.inputs = elements_of(inputs_of(container));
  b_.module.outputs = elements_of(outputs_of(container), b_.module.stage == Stage::Pixel);
  b_.module.patch = elements_of(patch_constants_of(container));
}

void Registers::declare(const Instruction& declaration) {
  using enum Opcode;
  if (declares_binding(declaration.opcode)) return declare_binding(declaration);
  const auto add_array = [&](uint32_t type, uint32_t id, ir::Variable variable, uint32_t stride,
                             uint64_t count) {
    arrays_[{type, id}] = {b_.add_variable(std::move(variable), std::max(stride, 1U) * count),
                           stride};
  };
  if (declaration.opcode == DclIndexableTemp) {
    add_array(D3D10_SB_OPERAND_TYPE_INDEXABLE_TEMP, declaration.word(0),
              {.name = text("x{}", declaration.word(0))}, 4 * kWord, declaration.word(1));
  } else if (declaration.opcode == DclTgsmRaw || declaration.opcode == DclTgsmStructured) {
    const Operand& memory = declaration.operand(0);
    const bool is_raw = declaration.opcode == DclTgsmRaw;
    add_array(memory.type, memory.index[0],
              {.space = ir::Space::Group, .name = text("g{}", memory.index[0])},
              is_raw ? 0 : declaration.word(0), declaration.word(is_raw ? 0 : 1));
  } else if (declaration.is_table()) {
    const ByteView bytes = view_bytes(declaration.words.data(), declaration.words.size() * kWord);
    add_array(D3D10_SB_OPERAND_TYPE_IMMEDIATE_CONSTANT_BUFFER, 0,
              {.space = ir::Space::Table, .initial = {bytes.begin(), bytes.end()}, .name = "icb"},
              4 * kWord, declaration.words.size() / 4);
  } else if (declaration.opcode == DclInputPs || declaration.opcode == DclInputPsSiv) {
    const Operand& input = declaration.operand(0);
    for (ir::Element& each : b_.module.inputs) {
      const uint32_t own = ((1U << each.components) - 1) << each.location % 4;
      if (each.location / 4 == input.index[0] && (own & input.mask))
        set_interpolation(declaration.field(D3D10_SB_INPUT_INTERPOLATION_MODE_MASK), each);
    }
  } else {
    declare_property(declaration);
  }
}

void Registers::declare_binding(const Instruction& declaration) {
  using enum Opcode;
  const Operand& operand = declaration.operand(0);
  const auto [id, second, third] = operand.index;
  ir::Resource resource{.first = id};
  if (has_ranges_) {
    resource = {.space = declaration.word(declaration.words.size() - 1),
                .first = second,
                .count = registers_between(second, third)};
  }
  if (is_between(declaration.opcode, DclUavTyped, DclUavStructured)) {
    resource.access = ir::Access::ReadWrite;
    resource.ordered = declaration.field(D3D11_SB_RASTERIZER_ORDERED_ACCESS);
  }
  switch (declaration.opcode) {
    case DclSampler: resource.access = ir::Access::Sampler; break;
    case DclConstantbuffer:
      resource.access = ir::Access::Constants;
      resource.stride = std::min<uint32_t>(has_ranges_ ? declaration.word(0) : second,
                                           D3D12_REQ_CONSTANT_BUFFER_ELEMENT_COUNT) *
                        4 * kWord;
      break;
    case DclResourceRaw:
    case DclUavRaw: resource.shape = ir::Shape::Raw; break;
    case DclResourceStructured:
    case DclUavStructured:
      resource.shape = ir::Shape::Structured;
      resource.stride = declaration.word(0);
      break;
    default: set_texels(declaration, resource);
  }
  resources_[{operand.type, id}] = b_.module.resources.size();
  b_.module.resources.push_back(resource);
}

void Registers::declare_property(const Instruction& each) {
  using enum Opcode;
  ir::Module& module = b_.module;
  switch (each.opcode) {
    case DclGlobalFlags:
      module.tests_early = each.field(D3D11_SB_GLOBAL_FLAG_FORCE_EARLY_DEPTH_STENCIL);
      b_.is_relaxed = each.field(D3D11_1_SB_GLOBAL_FLAG_ENABLE_MINIMUM_PRECISION);
      break;
    case DclThreadGroup: module.group = {each.word(0), each.word(1), each.word(2)}; break;
    case DclOutputtopology:
      module.output_corners =
          corners_of_strip(each.field(D3D10_SB_GS_OUTPUT_PRIMITIVE_TOPOLOGY_MASK));
      break;
    case DclMaxout: module.most_vertices = each.word(0); break;
    case DclGsinstances: module.instances = each.word(0); break;
    case DclOutputControlPointCount:
      module.most_vertices = each.field(D3D11_SB_OUTPUT_CONTROL_POINT_COUNT_MASK);
      break;
    case DclTessellatorDomain:
      module.domain = static_cast<ir::Domain>(each.field(D3D11_SB_TESS_DOMAIN_MASK));
      break;
    case DclTessellatorPartitioning:
      module.partitioning =
          static_cast<ir::Partitioning>(each.field(D3D11_SB_TESS_PARTITIONING_MASK));
      break;
    case DclTessellatorOutputPrimitive:
      module.tessellated =
          static_cast<ir::Tessellated>(each.field(D3D11_SB_TESS_OUTPUT_PRIMITIVE_MASK));
      break;
    case DclHsMaxTessfactor: module.greatest_factor = std::bit_cast<float>(each.word(0)); break;
    default: break;
  }
}

}  // namespace fp::dxbc
