#include "d3d12/rewrite/solid_shader.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include <ranges>
#include "d3d12/rewrite/bitcode_tree.h"
#include "d3d12/rewrite/container_writer.h"
#include "d3d12/shader/dxil_codes.h"
#include "format/texel_format.h"
#include "rules/constant_words.h"
#include "shaders/solid.h"

namespace fp::edit {
namespace {

// The tokens of shader model 5. An instruction's has its length in the top byte.
constexpr uint32_t kPixelShader5 = 0x50;
constexpr uint32_t kDeclareOutput = 0x03000065;
constexpr uint32_t kMove = 0x08000036;
constexpr uint32_t kReturn = 0x0100003e;
constexpr uint32_t kWholeOutput = 0x001020f2;
constexpr uint32_t kFourLiterals = 0x00004002;

constexpr uint32_t kSignatureHeaderBytes = 8;
constexpr uint32_t kElementBytes = 24;
constexpr char kSemantic[12] = "SV_Target";

D3D_REGISTER_COMPONENT_TYPE component_type(DXGI_FORMAT format) {
  const std::string name(format_name(format));
  if (name.ends_with("_UINT")) return D3D_REGISTER_COMPONENT_UINT32;
  return name.ends_with("_SINT") ? D3D_REGISTER_COMPONENT_SINT32 : D3D_REGISTER_COMPONENT_FLOAT32;
}

uint32_t literal(double value, D3D_REGISTER_COMPONENT_TYPE type) {
  return channel_word(value, type == D3D_REGISTER_COMPONENT_FLOAT32  ? NumberType::Float
                             : type == D3D_REGISTER_COMPONENT_UINT32 ? NumberType::Uint
                                                                     : NumberType::Int);
}

Bytes solid_dxbc(const Colour& colour, std::span<const DXGI_FORMAT> targets) {
  const uint32_t count = targets.size() - std::ranges::count(targets, DXGI_FORMAT_UNKNOWN);
  const uint32_t name_at = kSignatureHeaderBytes + count * kElementBytes;
  const std::vector<uint32_t> inputs{0, kSignatureHeaderBytes};
  std::vector<uint32_t> outputs{count, kSignatureHeaderBytes};
  std::vector<uint32_t> program{kPixelShader5, 0};
  std::vector<uint32_t> moves;
  for (uint32_t slot = 0; slot < targets.size(); ++slot) {
    if (targets[slot] == DXGI_FORMAT_UNKNOWN) continue;
    const D3D_REGISTER_COMPONENT_TYPE type = component_type(targets[slot]);
    outputs.insert(outputs.end(), {name_at, slot, D3D_NAME_UNDEFINED, static_cast<uint32_t>(type),
                                   slot, D3D12_COLOR_WRITE_ENABLE_ALL});
    program.insert(program.end(), {kDeclareOutput, kWholeOutput, slot});
    moves.insert(moves.end(), {kMove, kWholeOutput, slot, kFourLiterals});
    for (const double channel : colour) moves.push_back(literal(channel, type));
  }
  for (const uint32_t word : std::bit_cast<std::array<uint32_t, 3>>(kSemantic))
    outputs.push_back(word);
  program.insert(program.end(), moves.begin(), moves.end());
  program.push_back(kReturn);
  program[1] = program.size();
  return write_container({{"ISGN", bytes_of_words(inputs)},
                          {"OSGN", bytes_of_words(outputs)},
                          {"SHEX", bytes_of_words(program)}});
}

// solid.hlsl, with the colour in place of its four numbers.
Bytes solid_dxil(const Colour& colour) {
  const Container shader(shaders::solid_main);
  const ByteView program = shader.part("DXIL").value();
  BitcodeNode module = read_module(program);
  for (BitcodeNode& function : module.children) {
    for (BitcodeNode& block : function.children) {
      if (!block.is_block_of(dxil::ConstantsBlock)) continue;
      for (BitcodeNode& constant : block.children) {
        if (constant.id != dxil::Real) continue;
        const auto channel =
            static_cast<size_t>(std::bit_cast<float>(static_cast<uint32_t>(constant.fields[0]))) -
            1;
        constant.fields[0] = literal(colour.at(channel), D3D_REGISTER_COMPONENT_FLOAT32);
      }
    }
  }
  return with_parts(shader, {{"DXIL", with_module(program, module)}});
}

HlslSource solid_hlsl(const Colour& colour, std::span<const DXGI_FORMAT> targets) {
  std::vector<std::string> outputs;
  std::string body;
  for (const auto [slot, format] : std::views::enumerate(targets)) {
    if (format == DXGI_FORMAT_UNKNOWN) continue;
    const D3D_REGISTER_COMPONENT_TYPE type = component_type(format);
    const char* const scalar = type == D3D_REGISTER_COMPONENT_FLOAT32  ? "float"
                               : type == D3D_REGISTER_COMPONENT_UINT32 ? "uint"
                                                                       : "int";
    outputs.push_back(text("out {0}4 o{1} : SV_Target{1}", scalar, slot));
    body += text("o{} = as{}(uint4({}u, {}u, {}u, {}u));", slot, scalar, literal(colour[0], type),
                 literal(colour[1], type), literal(colour[2], type), literal(colour[3], type));
  }
  return {"solid.hlsl", text("void main({}) {{ {} }}", joined(outputs, ", "), body), "main",
          Stage::Pixel};
}

}  // namespace

std::variant<Bytes, HlslSource> solid_shader(const Colour& colour,
                                             std::span<const DXGI_FORMAT> targets, bool dxil) {
  if (!dxil) return solid_dxbc(colour, targets);
  const auto takes_floats = [](DXGI_FORMAT format) {
    return component_type(format) == D3D_REGISTER_COMPONENT_FLOAT32;
  };
  if (std::ranges::all_of(targets, takes_floats)) return solid_dxil(colour);
  return solid_hlsl(colour, targets);
}

}  // namespace fp::edit
