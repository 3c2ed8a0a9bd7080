// Rules as they apply to one capture: the events of each, and the shaders that they bring.
#pragma once

#include <span>

#include "d3d12/rewrite/rule_shaders.h"
#include "model/rules.h"
#include "rules/rule_files.h"
#include "store/frame_file.h"

namespace fp::edit {

// Is thrown where HLSL would be compiled, while `Edits::may_compile` is off.
struct NeedsCompiler : std::exception {};

struct Edits {
  // Refuses a rule that selects nothing, or whose file cannot be used.
  Edits(const FrameFile& file, const std::vector<Rule>& rules);

  // Each source is compiled once for each dialect.
  const Bytes& compiled(const HlslSource& source, const Dialect& dialect) const;

  bool may_compile = true;
  std::vector<Edit> all;
  std::map<int64_t, std::vector<uint32_t>> by_event;  // Indices into `all`.
  uint64_t first_id = 0;                              // For the objects and copies that are added.

 private:
  mutable CompiledShaders compiled_;
};

}  // namespace fp::edit
