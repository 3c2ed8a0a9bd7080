// --rule and --rules, and the capture that they edit.
#pragma once

#include "cli/command.h"
#include "d3d12/edit/edited_steps.h"

namespace fp {

struct EditedFrame {
  EditedFrame(const std::filesystem::path& path, const std::vector<edit::Rule>& rules);

  FrameFile file;
  FileSteps stored;
  edit::Edits edits;
  edit::EditedSteps source;
};

class RuleFlags {
 public:
  void declare(Usage& usage);

  // Refuses a rule that cannot be read. Call it before the others.
  void read();
  // Refuses all that can be known to fail in this process, which may have no HLSL compiler.
  void check(const std::filesystem::path& capture);
  std::unique_ptr<EditedFrame> open(const std::filesystem::path& capture);

 private:
  std::vector<std::string> lines_;
  std::vector<std::filesystem::path> files_;
  std::vector<edit::Rule> rules_;
  std::unique_ptr<EditedFrame> checked_;
};

}  // namespace fp
