#include "vulkan/shader/binary.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include "base/error.h"

namespace fp::vk::spirv {

uint32_t Instruction::operator[](size_t index) const { return from(index + 1).data()[-1]; }

Words Instruction::from(size_t first) const {
  if (first > operands.size())
    bad_input("its instruction {}, {}, has too few operands", number, name_of(op));
  return operands.subspan(first);
}

Binary::Binary(ByteView module) {
  if (module.size() > kMostModuleBytes)
    bad_input("it takes more than {}", size_text(kMostModuleBytes));
  if (module.size() < kHeaderWords * kWord || module.size() % kWord != 0)
    bad_input("it is not SPIR-V, which is five or more whole words");
  words_.resize(module.size() / kWord);
  std::memcpy(words_.data(), module.data(), module.size());
  if (words_[0] == std::byteswap(spv::MagicNumber))
    std::ranges::transform(words_, words_.begin(), std::byteswap<uint32_t>);
  if (words_[0] != spv::MagicNumber) bad_input("it does not start as SPIR-V does");
  split();

  globals_ = instructions_.size();
  const Instruction* open = nullptr;
  for (const Instruction& each : instructions_) {
    if (each.op == Op::OpFunction) {
      if (open) break;
      open = &each;
      globals_ = std::min<size_t>(globals_, each.number);
    } else if (each.op == Op::OpFunctionEnd && open) {
      functions_[open->result] = {open, &each};
      open = nullptr;
    }
  }
  if (open) bad_input("its function %{} has no end", open->result);
  for (const Instruction& each : globals()) annotate(each);
}

void Binary::split() {
  for (Words left = Words(words_).subspan(kHeaderWords); !left.empty();) {
    const size_t count = left[0] >> spv::WordCountShift;
    if (count == 0 || count > left.size())
      bad_input("its instruction {} has a wrong length", instructions_.size());
    Instruction each{.op = static_cast<Op>(left[0] & spv::OpCodeMask),
                     .number = static_cast<uint32_t>(instructions_.size()),
                     .operands = left.subspan(1, count - 1),
                     .whole = left.first(count)};
    left = left.subspan(count);
    const Term* term = term_for(each.op);
    for (const OperandRule& rule : term ? term->operands : std::span<const OperandRule>()) {
      if (rule.form > Form::Result) break;
      const Id id = (rule.form == Form::Result ? each.result : each.type) = each[0];
      if (id == 0 || id >= kMostIds)
        bad_input("its id {} is not between 1 and {}", id, kMostIds - 1);
      each.operands = each.from(1);
    }
    if (each.result != 0) {
      if (find(each.result)) bad_input("it defines %{} twice", each.result);
      definitions_.resize(std::max<size_t>(definitions_.size(), each.result + 1));
      definitions_[each.result] = each.number + 1;
    }
    instructions_.push_back(each);
  }
}

void Binary::annotate(const Instruction& each) {
  switch (each.op) {
    case Op::OpEntryPoint: entries_.push_back(each.number); break;
    case Op::OpName: names_[{each[0], kNoMember}] = string_in(each.from(1)); break;
    case Op::OpMemberName: names_[{each[0], each[1]}] = string_in(each.from(2)); break;
    case Op::OpDecorate: decorate({each[0], kNoMember}, each.from(1)); break;
    case Op::OpMemberDecorate: decorate({each[0], each[1]}, each.from(2)); break;
    case Op::OpGroupDecorate:
      for (const Id target : each.from(1)) copy_decorations(each[0], {target, kNoMember});
      break;
    case Op::OpGroupMemberDecorate:
      for (size_t i = 1; i < each.size(); i += 2) copy_decorations(each[0], {each[i], each[i + 1]});
      break;
    default: break;
  }
}

void Binary::decorate(Target target, Words decoration) {
  if (decoration.empty()) bad_input("one of its decorations is cut short");
  decorations_[{target, static_cast<spv::Decoration>(decoration[0])}] =
      decoration.size() > 1 ? decoration[1] : 0;
}

// Groups went out of use before any later decoration than these was added.
void Binary::copy_decorations(Id group, Target target) {
  if (decorations_.size() > kMostIds) bad_input("it has more than {} decorations", kMostIds);
  for (uint32_t number = 0; number <= std::to_underlying(spv::Decoration::Alignment); ++number) {
    const auto which = static_cast<spv::Decoration>(number);
    if (const auto value = decoration(group, which)) decorations_[{target, which}] = *value;
  }
}

Instructions Binary::function(Id id) const {
  const auto found = functions_.find(id);
  if (found == functions_.end()) bad_input("its %{} is not a function", id);
  return found->second;
}

const Instruction& Binary::entry() const {
  if (entries_.size() != 1) bad_input("it has {} entry points, and not one", entries_.size());
  return instructions_[entries_[0]];
}

Stage Binary::stage() const { return stage_of(entry().as<spv::ExecutionModel>(0)); }

const Instruction* Binary::find(Id id) const {
  return id < definitions_.size() && definitions_[id] != 0 ? &instructions_[definitions_[id] - 1]
                                                           : nullptr;
}

const Instruction& Binary::definition(Id id) const {
  const Instruction* found = find(id);
  if (!found) bad_input("it uses %{}, which it does not define", id);
  return *found;
}

std::string_view Binary::name(Id id, uint32_t member) const {
  const auto found = names_.find({id, member});
  return found == names_.end() ? "" : found->second.substr(0, kLongestName);
}

std::string_view Binary::string(Id id) const {
  const Instruction* found = find(id);
  return found && found->op == Op::OpString ? string_in(found->operands) : "";
}

std::string_view Binary::imported_set(Id id) const {
  const Instruction* found = find(id);
  if (!found || found->op != Op::OpExtInstImport) return "";
  return string_in(found->operands.first(std::min(found->size(), kLongestName / kWord)));
}

std::optional<uint32_t> Binary::decoration(Id id, spv::Decoration which, uint32_t member) const {
  const auto found = decorations_.find({{id, member}, which});
  return found == decorations_.end() ? std::nullopt : std::optional(found->second);
}

size_t Binary::case_words(const Instruction& instruction) const {
  if (instruction.op != Op::OpSwitch) return 1;
  const Instruction* selector = find(instruction[0]);
  const Instruction* type = selector ? find(selector->type) : nullptr;
  return type && type->op == Op::OpTypeInt && (*type)[0] > 32 ? 2 : 1;
}

bool Binary::is_remark(const Instruction& instruction) const {
  if (instruction.op != Op::OpExtInst && instruction.op != Op::OpExtInstWithForwardRefsKHR)
    return false;
  const std::string_view set = imported_set(instruction[0]);
  return set.starts_with("NonSemantic.") || set == "OpenCL.DebugInfo.100" || set == "DebugInfo";
}

Stage stage_of(spv::ExecutionModel model) {
  using enum spv::ExecutionModel;
  switch (model) {
    case Vertex: return Stage::Vertex;
    case TessellationControl: return Stage::Hull;
    case TessellationEvaluation: return Stage::Domain;
    case Geometry: return Stage::Geometry;
    case Fragment: return Stage::Pixel;
    case GLCompute: return Stage::Compute;
    case TaskNV:
    case TaskEXT: return Stage::Amplification;
    case MeshNV:
    case MeshEXT: return Stage::Mesh;
    default: return Stage::Library;
  }
}

float half_value(uint32_t bits) {
  const int exponent = bits >> 10 & 31;
  const auto fraction = static_cast<float>(bits & 1023);
  const float size = exponent == 0    ? std::ldexp(fraction, -24)
                     : exponent != 31 ? std::ldexp(fraction + 1024, exponent - 25)
                     : fraction == 0  ? INFINITY
                                      : NAN;
  return bits & 0x8000 ? -size : size;
}

}  // namespace fp::vk::spirv
