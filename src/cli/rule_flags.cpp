#include "cli/rule_flags.h"

#include "d3d12/edit/hlsl_compiler.h"

namespace fp {
namespace {

edit::Edits compiled(edit::Edits edits) {
  edits.compile();
  return edits;
}

}  // namespace

EditedFrame::EditedFrame(const std::filesystem::path& path, const std::vector<edit::Rule>& rules)
    : file(path), stored(file), edits(compiled({file, rules})), source(stored, edits) {}

void RuleFlags::declare(Usage& usage) {
  usage.option("--rule", "TEXT", lines_,
               "Edit the frame: skip, replace, set, state or solid, and what to select");
  usage.option("--rules", "FILE", files_, "A file with one rule on each line");
}

void RuleFlags::read() { rules_ = edit::read_rules(files_, lines_); }

void RuleFlags::check(const std::filesystem::path& capture) {
  if (edit::can_compile_hlsl() || !edit::Edits(FrameFile(capture), rules_).has_hlsl())
    checked_ = open(capture);
}

std::unique_ptr<EditedFrame> RuleFlags::open(const std::filesystem::path& capture) {
  if (checked_ && checked_->file.path() == capture) return std::move(checked_);
  return std::make_unique<EditedFrame>(capture, rules_);
}

}  // namespace fp
