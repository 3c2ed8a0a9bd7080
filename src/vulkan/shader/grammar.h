// The names of SPIR-V's numbers, and the operands that follow each.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <spirv/unified1/spirv.hpp11>
#include <string>
#include <string_view>

namespace fp::vk::spirv {

using Words = std::span<const uint32_t>;

enum class Form : uint8_t {
  ResultType,
  Result,
  Id,
  Integer,
  Float,
  String,
  TypedNumber,
  Extended,  // An instruction of an imported set.
  Opcode,
  Choice,
  Flags,
  Unknown  // A word that the grammar does not explain.
};

struct OperandRule {
  Form form{};
  uint8_t repeats = 0;  // So many rules, up to this one, hold again while words are left.
  std::string_view group;
};

struct Term {
  std::string_view group;
  uint32_t number = 0;
  std::string_view name;
  std::span<const OperandRule> operands;
};

// Null if the grammar has none. A group is a kind of operand, or the name of an imported set.
const Term* term_for(spv::Op op);
const Term* term_for(std::string_view group, uint32_t number);

// With the number in place of a name that is not known.
std::string name_of(spv::Op op);
std::string name_of(std::string_view group, uint32_t number);

using OperandTaker = std::function<void(const OperandRule&, Words)>;

// `operands` start after the result. A switch's cases take `case_words` each.
void walk_operands(spv::Op op, Words operands, size_t case_words, const OperandTaker& take);

// It ends at the first zero byte, or with the words.
std::string_view string_in(Words words);

}  // namespace fp::vk::spirv
