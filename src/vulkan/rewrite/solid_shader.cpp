#include "vulkan/rewrite/solid_shader.h"

#include "rules/constant_words.h"
#include "vulkan/interpret/formats.h"
#include "vulkan/shader/grammar.h"

namespace fp::vk::editing {
namespace {

using spv::Op;

// A section of a module.
struct Section {
  void add(Op op, const auto&... operands) {
    const size_t first = words.size();
    words.push_back(std::to_underlying(op));
    (append(operands), ...);
    words[first] |= (words.size() - first) << spv::WordCountShift;
  }
  void append(const std::vector<uint32_t>& more) {
    words.insert(words.end(), more.begin(), more.end());
  }
  void append(Scalar auto word) { words.push_back(static_cast<uint32_t>(word)); }

  std::vector<uint32_t> words;
};

NumberType numbers_in_format(VkFormat format) {
  const std::string_view name = facts_of(format).name;
  return name.contains("_UINT")   ? NumberType::Uint
         : name.contains("_SINT") ? NumberType::Int
                                  : NumberType::Float;
}

struct SolidValue {
  uint32_t pointer_type = 0;
  uint32_t constant = 0;
};

SolidValue declare_colour(const edit::Colour& colour, NumberType type, uint32_t& next_id,
                          Section& globals) {
  constexpr uint32_t kBits = 32;
  const uint32_t scalar = next_id++, vector = next_id++;
  const SolidValue made{.pointer_type = next_id++, .constant = next_id++};
  type == NumberType::Float ? globals.add(Op::OpTypeFloat, scalar, kBits)
                            : globals.add(Op::OpTypeInt, scalar, kBits, type == NumberType::Int);
  globals.add(Op::OpTypeVector, vector, scalar, colour.size());
  globals.add(Op::OpTypePointer, made.pointer_type, spv::StorageClass::Output, vector);
  std::vector<uint32_t> channels;
  for (const double channel : colour)
    globals.add(Op::OpConstant, scalar, channels.emplace_back(next_id++),
                edit::channel_word(channel, type));
  globals.add(Op::OpConstantComposite, vector, made.constant, channels);
  return made;
}

}  // namespace

bool holds_integers(VkFormat format) { return numbers_in_format(format) != NumberType::Float; }

Bytes solid_shader(const edit::Colour& colour, const std::map<uint32_t, VkFormat>& targets) {
  constexpr uint32_t kFirstVersion = 0x10000;
  constexpr auto kName = std::bit_cast<uint32_t>(std::array{'m', 'a', 'i', 'n'});
  uint32_t next_id = 1;
  const uint32_t entry = next_id++, nothing = next_id++, signature = next_id++, label = next_id++;
  Section decorations, globals, body;
  globals.add(Op::OpTypeVoid, nothing);
  globals.add(Op::OpTypeFunction, signature, nothing);
  body.add(Op::OpFunction, nothing, entry, spv::FunctionControlMask::MaskNone, signature);
  body.add(Op::OpLabel, label);
  std::map<NumberType, SolidValue> values;
  std::vector<uint32_t> outputs;
  for (const auto [location, format] : targets) {
    const NumberType type = numbers_in_format(format);
    if (!values.contains(type)) values[type] = declare_colour(colour, type, next_id, globals);
    const uint32_t output = outputs.emplace_back(next_id++);
    decorations.add(Op::OpDecorate, output, spv::Decoration::Location, location);
    globals.add(Op::OpVariable, values[type].pointer_type, output, spv::StorageClass::Output);
    body.add(Op::OpStore, output, values[type].constant);
  }
  body.add(Op::OpReturn);
  body.add(Op::OpFunctionEnd);

  Section module{{spv::MagicNumber, kFirstVersion, 0, next_id, 0}};
  module.add(Op::OpCapability, spv::Capability::Shader);
  module.add(Op::OpMemoryModel, spv::AddressingModel::Logical, spv::MemoryModel::GLSL450);
  module.add(Op::OpEntryPoint, spv::ExecutionModel::Fragment, entry, kName, 0, outputs);
  module.add(Op::OpExecutionMode, entry, spv::ExecutionMode::OriginUpperLeft);
  for (const Section* each : {&decorations, &globals, &body}) module.append(each->words);
  const ByteView bytes = view_bytes(module.words.data(), module.words.size() * kWord);
  return {bytes.begin(), bytes.end()};
}

}  // namespace fp::vk::editing
