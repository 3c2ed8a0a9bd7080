#include "d3d12/shader/dxbc_listing.h"

#include <cmath>

#include "d3d12/shader/program_fields.h"

namespace fp::dxbc {
namespace {

std::string literal_text(uint32_t bits, ir::Number number) {
  const auto real = std::bit_cast<float>(bits);
  const bool looks_real = std::abs(real) > 1e-12F && std::abs(real) < 1e12F;
  if (number == ir::Number::Float ? std::isnormal(real) || real == 0
                                  : number == ir::Number::Bits && looks_real)
    return real_text(real);
  const auto whole = static_cast<int32_t>(bits);
  return whole > -0x10000 && whole < 0x10000 ? std::to_string(whole) : text("{:#010x}", bits);
}

std::string literals_text(std::span<const uint32_t> words, ir::Number number) {
  std::vector<std::string> all;
  for (const uint32_t word : words) all.push_back(literal_text(word, number));
  return joined(all, ", ");
}

std::string components_text(const Operand& operand) {
  std::string letters;
  for (uint32_t lane = 0; lane < 4; ++lane) {
    const bool shown = operand.selects == Operand::Selects::Mask ? operand.mask >> lane & 1
                       : operand.selects == Operand::Selects::One
                           ? lane == 0
                           : operand.selects == Operand::Selects::Swizzle;
    if (shown) letters += "xyzw"[operand.swizzle[lane]];
  }
  return letters.empty() ? "" : "." + letters;
}

std::string operand_text(const Instruction& instruction, const Operand& operand) {
  std::string plain;
  if (operand.type == D3D10_SB_OPERAND_TYPE_IMMEDIATE32) {
    const size_t count = operand.selects == Operand::Selects::Nothing ? 1 : 4;
    plain = text("l({})",
                 literals_text(std::span(operand.literal).first(count), instruction.facts().takes));
  } else if (operand.type == D3D10_SB_OPERAND_TYPE_IMMEDIATE64) {
    const auto [first, second] = std::bit_cast<std::array<double, 2>>(operand.literal);
    plain = text("d({}, {})", first, second);
  } else {
    plain = register_text(instruction, operand) + components_text(operand);
  }
  return (operand.negated ? "-" : "") + (operand.absolute ? "|" + plain + "|" : plain);
}

std::string flags_text(uint32_t flags, std::string_view names, std::string_view separator) {
  std::vector<std::string> set;
  for (uint32_t bit = 0; bit < 32; ++bit) {
    if (flags >> bit & 1) set.push_back(nth_name(names, bit));
  }
  return joined(set, separator);
}

// What its opcode's token holds beside the opcode.
std::string suffix_of(const Instruction& each) {
  using enum Opcode;
  const auto named = [&](uint32_t mask, std::string_view names) {
    return nth_name(names, each.field(mask));
  };
  switch (each.opcode) {
    case If:
    case Breakc:
    case Callc:
    case Continuec:
    case Retc:
    case Discard: return named(D3D10_SB_INSTRUCTION_TEST_BOOLEAN_MASK, "_z _nz");
    case Resinfo: return named(D3D10_SB_RESINFO_INSTRUCTION_RETURN_TYPE_MASK, " _rcpfloat _uint");
    case Sampleinfo: return named(D3D10_SB_INSTRUCTION_RETURN_TYPE_MASK, " _uint");
    case Sync:
      return flags_text(each.field(D3D11_SB_SYNC_FLAGS_MASK), "_t _g _ugroup _uglobal", "");
    case DclResource:
    case DclUavTyped:
      return "_" +
             named(D3D10_SB_RESOURCE_DIMENSION_MASK,
                   "unknown buffer texture1d texture2d texture2dms texture3d texturecube "
                   "texture1darray texture2darray texture2dmsarray texturecubearray") +
             text(" ({})", nth_name("unknown unorm snorm sint uint float mixed double",
                                    each.word(0) & D3D10_SB_RESOURCE_RETURN_TYPE_MASK));
    case DclInputPs:
    case DclInputPsSiv:
      return " " + named(D3D10_SB_INPUT_INTERPOLATION_MODE_MASK,
                         "undefined constant linear centroid noperspective noperspective_centroid "
                         "sample noperspective_sample");
    case DclGlobalFlags:
      return " " + flags_text(each.field(D3D10_SB_GLOBAL_FLAGS_MASK),
                              "refactoring doubles early_tests raw_buffers unoptimised "
                              "minimum_precision more_doubles extensions all_bound",
                              " | ");
    case DclOutputtopology:
      return " " + named(D3D10_SB_GS_OUTPUT_PRIMITIVE_TOPOLOGY_MASK,
                         "undefined pointlist linelist linestrip trianglelist trianglestrip");
    case DclInputprimitive:
      return " " + named(D3D10_SB_GS_INPUT_PRIMITIVE_MASK,
                         "undefined point line triangle 4 5 lineadj triangleadj");
    case DclInputControlPointCount:
    case DclOutputControlPointCount:
      return text(" {}", each.field(D3D11_SB_INPUT_CONTROL_POINT_COUNT_MASK));
    case DclTessellatorDomain:
      return " " + named(D3D11_SB_TESS_DOMAIN_MASK, "undefined isoline tri quad");
    case DclTessellatorPartitioning:
      return " " + named(D3D11_SB_TESS_PARTITIONING_MASK,
                         "undefined integer pow2 fractional_odd fractional_even");
    case DclTessellatorOutputPrimitive:
      return " " + named(D3D11_SB_TESS_OUTPUT_PRIMITIVE_MASK,
                         "undefined point line triangle_cw triangle_ccw");
    default: break;
  }
  const auto [u, v, w] = each.texel_offset;
  return (u || v || w ? text("_aoffimmi({},{},{})", u, v, w) : "") +
         (!is_declaration(each.opcode) && each.saturates() ? "_sat" : "");
}

std::string instruction_text(const Program& program, const Instruction& each) {
  using enum Opcode;
  std::vector<std::string> parts;
  for (const Operand& operand : each.operands) parts.push_back(operand_text(each, operand));
  std::span<const uint32_t> words = each.words;
  if (each.opcode == DclResource || each.opcode == DclUavTyped)
    words = words.subspan(!words.empty());
  if (std::ranges::contains(std::array{DclInputSgv, DclInputSiv, DclInputPsSgv, DclInputPsSiv,
                                       DclOutputSgv, DclOutputSiv},
                            each.opcode)) {
    parts.push_back(
        nth_name("undefined position clip_distance cull_distance rendertarget_array_index "
                 "viewport_array_index vertex_id "
                 "primitive_id instance_id is_front_face sample_index quad_u0_edge quad_v0_edge "
                 "quad_u1_edge quad_v1_edge "
                 "quad_u_inside quad_v_inside tri_u0_edge tri_v0_edge tri_w0_edge tri_inside "
                 "line_detail line_density",
                 each.word(0)));
  } else if (!words.empty()) {
    const bool has_space = program.has_ranges && declares_binding(each.opcode);
    if (has_space) words = words.first(words.size() - 1);
    if (!words.empty())
      parts.push_back(literals_text(
          words, each.opcode == DclHsMaxTessfactor ? ir::Number::Float : ir::Number::Int));
    if (has_space) parts.push_back(text("space={}", each.words.back()));
  }
  return text("{}{}{}{}", each.facts().name, suffix_of(each), parts.empty() ? "" : " ",
              joined(parts, ", "));
}

std::string table_text(std::span<const uint32_t> words) {
  std::string all = "dcl_immediate_constantbuffer\n";
  for (size_t at = 0; at + 4 <= words.size(); at += 4)
    all += text("  icb[{}] = {}\n", at / 4, literals_text(words.subspan(at, 4), ir::Number::Bits));
  return all;
}

}  // namespace

// An index cannot hold itself, which bounds the recursion.
std::string register_text(const Instruction& instruction, const Operand& operand) {
  std::string all = nth_name(
      "r v o x l d s t cb icb label vPrim oDepth null rasterizer oMask m fb ft fp fi fo "
      "vOutputControlPointID "
      "vForkInstanceID vJoinInstanceID vicp vocp vpc vDomain this u g vThreadID vThreadGroupID "
      "vThreadIDInGroup "
      "vCoverage vThreadIDInGroupFlattened vGSInstanceID oDepthGE oDepthLE vCycleCounter "
      "oStencilRef vInnerCoverage",
      operand.type);
  const bool starts_with_vertex =
      operand.indices == 2 && (operand.type == D3D10_SB_OPERAND_TYPE_INPUT ||
                               operand.type == D3D11_SB_OPERAND_TYPE_INPUT_CONTROL_POINT ||
                               operand.type == D3D11_SB_OPERAND_TYPE_OUTPUT_CONTROL_POINT);
  for (uint32_t i = 0; i < operand.indices; ++i) {
    if (operand.added[i]) {
      all += text("[{} + {}]",
                  operand_text(instruction, instruction.index_operands[*operand.added[i]]),
                  operand.index[i]);
    } else if (i == 0 && !starts_with_vertex &&
               operand.type != D3D10_SB_OPERAND_TYPE_IMMEDIATE_CONSTANT_BUFFER) {
      all += std::to_string(operand.index[i]);
    } else {
      all += operand.index[i] == kUnbounded ? "[*]" : text("[{}]", operand.index[i]);
    }
  }
  return all;
}

ir::Listing list_program(const Program& program) {
  using enum Opcode;
  ir::Listing listing{.disassembly = profile_of(program.version) + "\n"};
  size_t depth = 0;
  for (const Instruction& each : program.instructions) {
    if (each.opcode == CustomData) {
      if (each.is_table()) listing.disassembly += table_text(each.words);
    } else if (is_declaration(each.opcode)) {
      listing.disassembly += instruction_text(program, each) + "\n";
    } else {
      depth -= depth > 0 && (each.opcode == Else || is_between(each.opcode, Endif, Endswitch));
      list_instruction(instruction_text(program, each), depth, listing);
      depth += std::ranges::contains(std::array{If, Else, Loop, Switch}, each.opcode);
    }
  }
  return listing;
}

}  // namespace fp::dxbc
