// Fills the tables of resources, shaders and pipelines.
#pragma once

#include <set>

#include "seal/copy_tables.h"
#include "seal/shader_table.h"
#include "vulkan/interpret/pipeline.h"
#include "vulkan/plan/plan.h"

namespace fp::vk {

class ObjectRows {
 public:
  ObjectRows(FrameWriter& file, ShaderTable& shaders) : file_(file), shaders_(shaders) {}

  // Each may come more than once.
  void add(const steps::Shader& shader);
  void add(const Object& object);

 private:
  void add_resource(const Object& resource);
  void add_pipeline(const Object& pipeline);

  FrameWriter& file_;
  ShaderTable& shaders_;
  std::set<Hash> known_shaders_;
  std::set<ObjectId> known_;
};

// Without its event and its pass.
CopyRow row_of(const Copy& copy, const Object& resource);

// As `pipelines.input_layout` has it.
std::string input_layout_json(const VertexInput& input);

}  // namespace fp::vk
