#include "vulkan/shader/disassembler.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <unordered_set>

#include "vulkan/shader/declarations.h"

namespace fp::vk::spirv {
namespace {

constexpr size_t kLongestIdName = 64;

std::string raw_words(Words words) {
  std::string all;
  for (const uint32_t word : words) all += text("{}!{:#x}", all.empty() ? "" : " ", word);
  return all;
}

std::string quoted_string(std::string_view plain) {
  std::string all = "\"";
  for (const char letter : plain) {
    if (letter == '"' || letter == '\\') all += '\\';
    all += letter;
  }
  return all + '"';
}

std::string flags_text(std::string_view group, uint32_t flags) {
  if (flags == 0) return name_of(group, 0);
  std::vector<std::string> names;
  for (; flags != 0; flags &= flags - 1) names.push_back(name_of(group, flags & -flags));
  return joined(names, "|");
}

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

// Such as "shade(vf3;" for a function, which becomes "shade".
std::string as_identifier(std::string_view name) {
  std::string plain(name.substr(0, std::min(name.find('('), kLongestIdName)));
  for (char& letter : plain) {
    if (!is_digit(letter) && ((letter | ' ') < 'a' || (letter | ' ') > 'z'))
      letter = letter == '-' ? 'n' : '_';
  }
  return !plain.empty() && is_digit(plain[0]) ? '_' + plain : plain;
}

}  // namespace

Disassembler::Disassembler(const Binary& binary) : binary_(binary) {
  std::unordered_set<std::string> taken;
  for (const Instruction& each : binary.instructions()) {
    if (each.result == 0) continue;
    const std::string_view given = binary.name(each.result);
    std::string name = as_identifier(given.empty() ? suggested_name(each) : given);
    if (name.empty()) continue;
    if (taken.contains(name)) name += text("_{}", each.result);
    if (taken.insert(name).second) names_[each.result] = std::move(name);
  }
}

std::string Disassembler::suggested_name(const Instruction& each) const {
  using enum Op;
  const auto of = [&](Id id) { return id_text(id).substr(1); };
  const auto sized = [&](std::string_view word) {
    return each[0] == 32 ? std::string(word) : text("{}{}", word, each[0]);
  };
  switch (each.op) {
    case OpTypeVoid: return "void";
    case OpTypeBool: return "bool";
    case OpTypeInt: return sized(each[1] ? "int" : "uint");
    case OpTypeFloat: return sized("float");
    case OpTypeVector: return text("v{}{}", each[1], of(each[0]));
    case OpTypeMatrix: return text("mat{}{}", each[1], of(each[0]));
    case OpTypePointer: return text("ptr_{}_{}", name_of("StorageClass", each[0]), of(each[1]));
    case OpConstantTrue: return "true";
    case OpConstantFalse: return "false";
    case OpConstant: return text("{}_{}", of(each.type), number_text(each.type, each.operands));
    default: return "";
  }
}

std::string Disassembler::id_text(Id id) const {
  const auto found = names_.find(id);
  return '%' + (found == names_.end() ? std::to_string(id) : found->second);
}

std::string Disassembler::number_text(Id type_id, Words words) const {
  const Instruction* type = binary_.find(type_id);
  const bool is_number = type && (type->op == Op::OpTypeInt || type->op == Op::OpTypeFloat);
  const uint32_t bits = is_number ? (*type)[0] : 0;
  if (bits == 0 || bits > 64 || words.size() != (bits + 31) / 32) return raw_words(words);
  const uint64_t value = words[0] | (bits > 32 ? uint64_t{words[1]} << 32 : 0);
  if (type->op == Op::OpTypeInt)
    return (*type)[1] ? std::to_string(with_sign(value, bits)) : std::to_string(value);
  if (bits < 16 || type->size() > 1) return raw_words(words);
  const float narrow = bits == 16 ? half_value(words[0]) : std::bit_cast<float>(words[0]);
  const double wide = bits == 64 ? std::bit_cast<double>(value) : narrow;
  if (!std::isfinite(wide)) return raw_words(words);
  return bits == 64 ? text("{}", wide) : text("{}", narrow);
}

std::string Disassembler::operand_text(const Instruction& each, const OperandRule& rule,
                                       Words words) const {
  switch (rule.form) {
    case Form::Id: return id_text(words[0]);
    case Form::Integer: {
      const Instruction* selector = each.op == Op::OpSwitch ? binary_.find(each[0]) : nullptr;
      return selector ? number_text(selector->type, words) : std::to_string(words[0]);
    }
    case Form::Float: return text("{}", std::bit_cast<float>(words[0]));
    case Form::String: return quoted_string(string_in(words));
    case Form::TypedNumber: return number_text(each.type, words);
    case Form::Extended: return name_of(binary_.imported_set(each[0]), words[0]);
    case Form::Opcode: return name_of(static_cast<Op>(words[0])).substr(2);
    case Form::Choice: return name_of(rule.group, words[0]);
    case Form::Flags: return flags_text(rule.group, words[0]);
    default: return raw_words(words);
  }
}

std::string Disassembler::instruction_text(const Instruction& each) const {
  if (!term_for(each.op)) return raw_words(each.whole);
  std::string line = (each.result ? id_text(each.result) + " = " : "") + name_of(each.op);
  if (each.type) line += ' ' + id_text(each.type);
  binary_.walk(each, [&](const OperandRule& rule, Words words) {
    line += ' ' + operand_text(each, rule, words);
  });
  return line;
}

std::string Disassembler::module_text() const {
  constexpr size_t kOpcodeColumn = 16;
  const Words header = binary_.header();
  std::string all = text("; SPIR-V {}.{}, generator {:#010x}\n", header[1] >> 16 & 0xff,
                         header[1] >> 8 & 0xff, header[2]);
  for (const Instruction& each : binary_.instructions()) {
    const size_t before = each.result ? id_text(each.result).size() + 3 : 0;
    if (each.op == Op::OpFunction) all += '\n';
    all.append(kOpcodeColumn - std::min(before, kOpcodeColumn), ' ');
    all += instruction_text(each) + '\n';
  }
  return all;
}

}  // namespace fp::vk::spirv

namespace fp::vk {

std::string disassembly_of(ByteView module) {
  return spirv::reading([&] {
    const spirv::Binary binary(module);
    return spirv::Disassembler(binary).module_text();
  });
}

}  // namespace fp::vk
