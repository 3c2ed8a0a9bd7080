// Makes pipelines that differ from the program's in their state or their shaders.
#pragma once

#include "vulkan/edit/additions.h"
#include "vulkan/edit/new_shader.h"
#include "vulkan/edit/state_edit.h"

namespace fp::vk::editing {

struct PipelineChange {
  std::optional<StateEdit> state;
  std::map<Stage, NewShader> shaders;
};

// Each pipeline and module is made once.
class Variants {
 public:
  explicit Variants(Additions& added) : added_(added) {}

  // The pipeline itself, if that comes to no change. One that is linked is linked again, from
  // variants of its libraries.
  const Object& of(const Object& pipeline, const PipelineChange& change);

 private:
  const Object& made(Bytes info, const std::string& name);
  VkShaderModule module_of(const CodePtr& code);
  void set_shaders(const PipelineChange& change, bool has_fragments,
                   std::vector<VkPipelineShaderStageCreateInfo>& stages);

  Additions& added_;
  std::map<std::pair<Bytes, std::string>, const Object*> made_;  // By description and name.
  std::map<Hash, ObjectId> modules_;
};

}  // namespace fp::vk::editing
