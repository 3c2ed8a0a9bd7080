#include "vulkan/shader/listing.h"

#include <spirv/unified1/NonSemanticShaderDebugInfo100.h>

namespace fp::vk::spirv {
namespace {

class SourceFollower {
 public:
  SourceFollower(const Declarations& declared, std::vector<ir::SourceFile>& files)
      : declared_(declared), binary_(declared.binary), files_(files) {}

  void read(const Instruction& each) {
    switch (each.op) {
      case Op::OpSource:
        if (each.size() > 2) start_text(each[2], string_in(each.from(3)));
        break;
      case Op::OpSourceContinued: continue_text(string_in(each.operands)); break;
      case Op::OpLine:
        file = file_named(each[0]);
        line = each[1];
        break;
      case Op::OpLabel:
      case Op::OpFunctionEnd:
      case Op::OpNoLine: line = 0; break;
      case Op::OpExtInst:
        if (binary_.imported_set(each[0]) == "NonSemantic.Shader.DebugInfo.100")
          read_debug_info(each);
        break;
      default: break;
    }
  }

  uint32_t file = 0;
  uint32_t line = 0;

 private:
  void read_debug_info(const Instruction& each) {
    switch (each[1]) {
      case NonSemanticShaderDebugInfo100DebugSource:
        places_[each.result] = file_named(each[2]);
        if (each.size() > 3) start_text(each[2], binary_.string(each[3]));
        break;
      case NonSemanticShaderDebugInfo100DebugSourceContinued:
        continue_text(binary_.string(each[2]));
        break;
      case NonSemanticShaderDebugInfo100DebugLine:
        file = file_named(each[2]);
        line = declared_.number(each[3]).value_or(0);
        break;
      case NonSemanticShaderDebugInfo100DebugNoLine: line = 0; break;
      default: break;
    }
  }

  uint32_t file_named(Id name) {
    const auto [known, is_new] = places_.try_emplace(name, files_.size());
    if (is_new)
      files_.push_back({.name = std::string(binary_.string(name).substr(0, kLongestName))});
    return known->second;
  }

  void start_text(Id name, std::string_view source) {
    continued_ = file_named(name);
    if (source.empty()) return;
    // For SPIR-V 1.0, glslang puts its options in front of the source.
    constexpr std::string_view kRestart = "\n#line 1\n";
    if (source.starts_with("// OpModuleProcessed") && source.contains(kRestart))
      source.remove_prefix(source.find(kRestart) + kRestart.size());
    files_[*continued_].text.clear();
    continue_text(source);
  }

  void continue_text(std::string_view source) {
    if ((bytes_ += source.size()) > kMostModuleBytes)
      bad_input("its source takes more than {}", size_text(kMostModuleBytes));
    if (continued_) files_[*continued_].text += source;
  }

  const Declarations& declared_;
  const Binary& binary_;
  std::vector<ir::SourceFile>& files_;
  std::unordered_map<Id, uint32_t> places_;  // By the id of its name, or of its DebugSource.
  std::optional<uint32_t> continued_;
  size_t bytes_ = 0;
};

}  // namespace

void list_module(const Declarations& declared, const Disassembler& printer, ir::Listing& listing) {
  SourceFollower source(declared, listing.files);
  for (const Instruction& each : declared.binary.instructions()) {
    source.read(each);
    std::string line = printer.instruction_text(each);
    if (const size_t end = line.find('\n'); end != std::string::npos)
      line = line.substr(0, end) + "...";
    listing.instructions.push_back(
        {.text = std::move(line), .file = source.file, .line = source.line});
  }
  listing.disassembly = printer.module_text();
}

}  // namespace fp::vk::spirv
