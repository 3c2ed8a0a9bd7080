// A SPIR-V module as a list of instructions, with what each id is, is called and is decorated with.
#pragma once

#include <map>
#include <optional>
#include <unordered_map>

#include "base/bytes.h"
#include "base/error.h"
#include "ir/stage.h"
#include "vulkan/shader/grammar.h"

namespace fp::vk::spirv {

using Id = uint32_t;
using spv::Op;

// docs/cpu.md states these.
constexpr size_t kMostModuleBytes = 64 * kMiB;
constexpr uint32_t kMostIds = 1 << 22;
constexpr size_t kLongestName = 1024;

constexpr size_t kHeaderWords = 5;
constexpr uint32_t kNoMember = UINT32_MAX;

struct Instruction {
  // These throw an Error for bad input past the last operand.
  uint32_t operator[](size_t index) const;
  Words from(size_t first) const;
  template <class Choice>
  Choice as(size_t index) const {
    return static_cast<Choice>((*this)[index]);
  }
  size_t size() const { return operands.size(); }

  Op op{};
  Id type = 0;
  Id result = 0;
  uint32_t number = 0;  // Its place in the module.
  Words operands;       // Those after the result.
  Words whole;
};

using Instructions = std::span<const Instruction>;

// All here throws an Error for bad input.
class Binary {
 public:
  explicit Binary(ByteView module);
  Binary(const Binary&) = delete;

  Words header() const { return Words(words_).first(kHeaderWords); }
  Instructions instructions() const { return instructions_; }
  // Those before the first function.
  Instructions globals() const { return instructions().first(globals_); }
  // From OpFunction up to OpFunctionEnd.
  Instructions function(Id id) const;
  // The only OpEntryPoint.
  const Instruction& entry() const;
  Stage stage() const;

  // Null if nothing has that result.
  const Instruction* find(Id id) const;
  const Instruction& definition(Id id) const;
  // Empty if it has none.
  std::string_view name(Id id, uint32_t member = kNoMember) const;
  // Of an OpString, and of an OpExtInstImport. Empty for anything else.
  std::string_view string(Id id) const;
  std::string_view imported_set(Id id) const;
  // The decoration's first operand, or 0 if it takes none.
  std::optional<uint32_t> decoration(Id id, spv::Decoration which,
                                     uint32_t member = kNoMember) const;
  // The words that each case of an OpSwitch takes. 1 for other instructions.
  size_t case_words(const Instruction& instruction) const;
  void walk(const Instruction& instruction, const OperandTaker& take) const {
    walk_operands(instruction.op, instruction.operands, case_words(instruction), take);
  }
  // It is of an imported set that only describes the program.
  bool is_remark(const Instruction& instruction) const;

 private:
  using Target = std::pair<Id, uint32_t>;

  void split();
  void annotate(const Instruction& each);
  void decorate(Target target, Words decoration);
  void copy_decorations(Id group, Target target);

  std::vector<uint32_t> words_;
  std::vector<Instruction> instructions_;
  size_t globals_ = 0;
  std::vector<uint32_t> definitions_;  // By id: an instruction's number plus one.
  std::unordered_map<Id, Instructions> functions_;
  std::vector<uint32_t> entries_;
  std::map<Target, std::string_view> names_;
  std::map<std::pair<Target, spv::Decoration>, uint32_t> decorations_;
};

// Gives what `read` does, and says in its errors what "it" is.
auto reading(const auto& read) {
  try {
    return read();
  } catch (const Error& error) {
    bad_input("cannot read a shader's SPIR-V: {}", error.what());
  }
}

Stage stage_of(spv::ExecutionModel model);

// The value of a float of 16 bits.
float half_value(uint32_t bits);

}  // namespace fp::vk::spirv
