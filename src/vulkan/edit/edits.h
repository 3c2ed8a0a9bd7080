// Rules as they apply to one capture: the events of each, and the shaders that they bring.
#pragma once

#include "rules/constant_words.h"
#include "store/frame_file.h"
#include "vulkan/rewrite/changed_pipeline.h"

namespace fp::vk::editing {

class Edits {
 public:
  // Refuses a rule that selects nothing, or whose file cannot be used.
  Edits(const FrameFile& file, const std::vector<edit::Rule>& rules);

  // What a `set` rule writes for that shader. Empty if the shader uses no such constant. Throws an
  // Error for bad input.
  const std::optional<edit::ConstantWords>& words_of(uint32_t rule, const Shader& shader) const;

  std::vector<Edit> all;
  std::map<int64_t, std::vector<uint32_t>> by_event;  // Indices into `all`.

 private:
  mutable std::map<std::tuple<uint32_t, Hash, Specialisation>, std::optional<edit::ConstantWords>>
      words_;
};

}  // namespace fp::vk::editing
