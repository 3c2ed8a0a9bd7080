// Rules as they apply to one capture: the events of each, and the shaders that they bring.
#pragma once

#include <span>

#include "d3d12/edit/rule.h"
#include "model/rules.h"
#include "store/frame_file.h"

namespace fp::edit {

constexpr size_t kLargestShader = 64 * kMiB;

std::vector<Rule> read_rules(const Rules& given);

struct Edit {
  Rule rule;
  Bytes shader;  // Of a replacement. Empty while it is HLSL.
  Stage stage{};
};

struct Edits {
  // Refuses a rule that selects nothing, or whose file cannot be used.
  Edits(const FrameFile& file, const std::vector<Rule>& rules);

  bool has_hlsl() const;
  void compile();

  std::vector<Edit> all;
  std::map<int64_t, std::vector<uint32_t>> by_event;  // Indices into `all`.
  uint64_t first_id = 0;                              // For the objects and copies that are added.
};

}  // namespace fp::edit
