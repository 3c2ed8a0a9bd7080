// Makes pipelines that differ from the program's in their state or their shaders.
#pragma once

#include "vulkan/rewrite/new_shader.h"
#include "vulkan/rewrite/state_edit.h"

namespace fp::vk::editing {

struct PipelineChange {
  std::optional<StateEdit> state;
  std::map<Stage, NewShader> shaders;
};

// Where the variants and their modules come to be.
class ObjectMaker {
 public:
  virtual ~ObjectMaker() = default;
  // From a description with ids. The code that it names is among `codes`.
  virtual const Object& make(Bytes info, std::span<const CodePtr> codes,
                             const std::string& name) = 0;
};

// Each pipeline and module is made once.
class Variants {
 public:
  explicit Variants(ObjectMaker& maker) : maker_(maker) {}

  // The pipeline itself, if that comes to no change. One that is linked is linked again, from
  // variants of its libraries.
  const Object& of(const Object& pipeline, const PipelineChange& change);

 private:
  const Object& made(Bytes info, const Object& like);
  VkShaderModule module_of(const CodePtr& code);
  void set_shaders(const PipelineChange& change, bool has_fragments,
                   std::vector<VkPipelineShaderStageCreateInfo>& stages);

  ObjectMaker& maker_;
  std::map<std::pair<Bytes, std::string>, const Object*> made_;  // By description and name.
  std::map<Hash, ObjectId> modules_;
};

}  // namespace fp::vk::editing
