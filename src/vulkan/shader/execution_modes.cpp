// Carries what an entry point says of itself over to the IR's module.
#include "vulkan/shader/stage_rows.h"

namespace fp::vk::spirv {
namespace {

using spv::ExecutionMode;

bool apply_tessellation(ExecutionMode mode, ir::Module& module) {
  using enum ExecutionMode;
  switch (mode) {
    case SpacingEqual: module.partitioning = ir::Partitioning::Integer; break;
    case SpacingFractionalEven: module.partitioning = ir::Partitioning::FractionalEven; break;
    case SpacingFractionalOdd: module.partitioning = ir::Partitioning::FractionalOdd; break;
    case Triangles: module.domain = ir::Domain::Triangle; break;
    case Quads: module.domain = ir::Domain::Quad; break;
    case Isolines: module.domain = ir::Domain::Isoline; break;
    case PointMode: module.tessellated = ir::Tessellated::Points; break;
    case VertexOrderCw:
    case VertexOrderCcw:
      if (module.tessellated != ir::Tessellated::Points)
        module.tessellated =
            mode == VertexOrderCw ? ir::Tessellated::Clockwise : ir::Tessellated::Anticlockwise;
      break;
    default: return false;
  }
  return true;
}

// It changes no value that Vulkan defines, or the executor does that anyway.
bool is_harmless(ExecutionMode mode) {
  using enum ExecutionMode;
  return std::ranges::contains(std::array{OriginUpperLeft,
                                          Xfb,
                                          DepthReplacing,
                                          DepthGreater,
                                          DepthLess,
                                          DepthUnchanged,
                                          InputPoints,
                                          InputLines,
                                          InputLinesAdjacency,
                                          Triangles,
                                          InputTrianglesAdjacency,
                                          DenormFlushToZero,
                                          SignedZeroInfNanPreserve,
                                          RoundingModeRTE,
                                          FPFastMathDefault,
                                          StencilRefReplacingEXT,
                                          SubgroupUniformControlFlowKHR,
                                          MaximallyReconvergesKHR,
                                          QuadDerivativesKHR,
                                          RequireFullQuadsKHR,
                                          DerivativeGroupLinearKHR},
                               mode);
}

void apply_mode(Lowering& l, const Instruction& each) {
  using enum ExecutionMode;
  ir::Module& module = l.b.module;
  const auto mode = each.as<ExecutionMode>(1);
  const bool divides = module.stage == Stage::Hull || module.stage == Stage::Domain;
  if ((divides && apply_tessellation(mode, module)) || is_harmless(mode)) return;
  switch (mode) {
    case LocalSize: module.group = {each[2], each[3], each[4]}; break;
    case LocalSizeId:
      for (size_t axis = 0; axis < module.group.size(); ++axis)
        module.group[axis] = Step{.l = l, .b = l.b, .each = each}.fixed(2 + axis);
      break;
    case Invocations: module.instances = each[2]; break;
    case OutputVertices: module.most_vertices = each[2]; break;
    case OutputPoints: module.output_corners = 1; break;
    case OutputLineStrip: module.output_corners = 2; break;
    case OutputTriangleStrip: module.output_corners = 3; break;
    case EarlyFragmentTests: module.tests_early = true; break;
    case DenormPreserve: module.keeps_denormals |= each[2] == 32; break;
    case RoundingModeRTZ: l.cuts_halves |= each[2] == 16; break;
    case DerivativeGroupQuadsKHR: l.has_square_quads = true; break;
    case PixelInterlockOrderedEXT:
    case PixelInterlockUnorderedEXT:
    case SampleInterlockOrderedEXT:
    case SampleInterlockUnorderedEXT: l.is_interlocked = true; break;
    default: l.lacks("the execution mode " + name_of("ExecutionMode", each[1]));
  }
}

bool names_a_sample(const Slot& slot) {
  return slot.at_sample || slot.built_in == spv::BuiltIn::SampleId ||
         slot.built_in == spv::BuiltIn::SamplePosition;
}

}  // namespace

void apply_modes(Lowering& l) {
  ir::Module& module = l.b.module;
  bool has_quads_in_line = false;
  for (const Instruction& each : l.binary.globals()) {
    if (each.op == Op::OpExecutionMode || each.op == Op::OpExecutionModeId) {
      if (each[0] != l.binary.entry()[1]) continue;
      apply_mode(l, each);
      has_quads_in_line |= each.as<ExecutionMode>(1) == ExecutionMode::DerivativeGroupLinearKHR;
    }
    // A constant with this decoration comes later, and goes before the mode.
    if (module.stage != Stage::Compute || each.op == Op::OpVariable ||
        l.binary.decoration(each.result, spv::Decoration::BuiltIn) !=
            std::to_underlying(spv::BuiltIn::WorkgroupSize))
      continue;
    const Scalars* size = l.declared.constant(each.result);
    if (!size || size->size() != module.group.size())
      bad_input("the size of its groups cannot be worked out");
    std::ranges::copy(*size, module.group.begin());
  }
  if (has_quads_in_line && module.group[0] % 2 == 0 && module.group[1] % 2 == 0)
    l.lacks("derivatives along the rows of a group that has squares");

  if (module.stage != Stage::Pixel) return;
  for (const Id id : l.uses.variables | std::views::keys) {
    const std::optional<Port> port = port_of(l.binary.definition(id), l.declared);
    l.runs_for_each_sample |=
        port && !port->is_output && std::ranges::any_of(port->slots, names_a_sample);
  }
  // The executor goes by the inputs that are declared.
  if (l.runs_for_each_sample) read_built_in(l, spv::BuiltIn::SampleId, 0);
}

}  // namespace fp::vk::spirv

namespace fp::vk {

void join_tessellation(ir::Module& control, const ir::Module& evaluation, bool lower_left_origin) {
  using enum ir::Tessellated;
  if (control.most_vertices == 0) control.most_vertices = evaluation.most_vertices;
  if (control.domain == ir::Domain::None) control.domain = evaluation.domain;
  if (control.partitioning == ir::Partitioning::None)
    control.partitioning = evaluation.partitioning;
  ir::Tessellated& made = control.tessellated;
  if (made == None || evaluation.tessellated == Points) made = evaluation.tessellated;
  if (made == Points) return;
  if (lower_left_origin) made = made == Clockwise ? Anticlockwise : Clockwise;
  if (control.domain == ir::Domain::Isoline) made = Lines;
}

}  // namespace fp::vk
