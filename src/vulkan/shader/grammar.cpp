#include "vulkan/shader/grammar.h"

#include <algorithm>
#include <utility>

#include "base/bytes.h"
#include "base/text.h"

namespace fp::vk::spirv {
namespace {

#include "vulkan/shader/grammar_tables.h"

struct OperandWalk {
  void follow(std::span<const OperandRule> rules) {
    for (size_t next = 0; next < rules.size() && !left.empty();) {
      const OperandRule& rule = rules[next++];
      if (rule.form == Form::ResultType || rule.form == Form::Result) continue;
      const uint32_t first = left[0];
      const size_t count = std::min(words_for(rule.form), left.size());
      take(rule, left.first(count));
      left = left.subspan(count);
      follow_parameters(rule, first);
      next -= rule.repeats;
    }
  }

  size_t words_for(Form form) const {
    if (form == Form::String) return string_in(left).size() / kWord + 1;
    if (form == Form::TypedNumber) return left.size();
    return form == Form::Integer ? integer_words : 1;
  }

  void follow_parameters(const OperandRule& rule, uint32_t word) {
    if (rule.form == Form::Choice) follow_term(term_for(rule.group, word));
    if (rule.form == Form::Opcode && static_cast<spv::Op>(word) != spv::Op::OpSpecConstantOp)
      follow_term(term_for(static_cast<spv::Op>(word)));
    for (; rule.form == Form::Flags && word != 0; word &= word - 1)
      follow_term(term_for(rule.group, word & -word));
  }

  void follow_term(const Term* term) {
    if (term) follow(term->operands);
  }

  Words left;
  size_t integer_words;
  const OperandTaker& take;
};

}  // namespace

const Term* term_for(spv::Op op) {
  const Term* found = std::ranges::lower_bound(kOpcodes, std::to_underlying(op), {}, &Term::number);
  return found != std::end(kOpcodes) && found->number == std::to_underlying(op) ? found : nullptr;
}

const Term* term_for(std::string_view group, uint32_t number) {
  const auto key = [](const Term& term) { return std::pair(term.group, term.number); };
  const Term* found = std::ranges::lower_bound(kChoices, std::pair(group, number), {}, key);
  return found != std::end(kChoices) && key(*found) == std::pair(group, number) ? found : nullptr;
}

std::string name_of(spv::Op op) {
  const Term* term = term_for(op);
  return term ? std::string(term->name) : text("Op{}", std::to_underlying(op));
}

std::string name_of(std::string_view group, uint32_t number) {
  const Term* term = term_for(group, number);
  return term ? std::string(term->name) : std::to_string(number);
}

void walk_operands(spv::Op op, Words operands, size_t case_words, const OperandTaker& take) {
  OperandWalk walk{
      .left = operands, .integer_words = op == spv::Op::OpSwitch ? case_words : 1, .take = take};
  walk.follow_term(term_for(op));
  for (const uint32_t& word : walk.left) take({.form = Form::Unknown}, {&word, 1});
}

std::string_view string_in(Words words) {
  const std::string_view all(reinterpret_cast<const char*>(words.data()), words.size_bytes());
  return all.substr(0, all.find('\0'));
}

}  // namespace fp::vk::spirv
