// Reads the shaders of pipelines for the CPU, each only once.
#pragma once

#include "cpu/program.h"
#include "vulkan/interpret/pipeline.h"
#include "vulkan/shader/feedback.h"

namespace fp::vk::soft {

// What, beside its own code, decides how a shader runs.
struct Circumstances {
  bool listed = false;
  bool shades_each_sample = false;     // Of a fragment shader.
  const Shader* evaluation = nullptr;  // With the next, of one that controls tessellation.
  bool lower_left_origin = false;
};

// Each method throws an Error for an unknown answer if the CPU cannot run the shader.
class Shaders {
 public:
  std::shared_ptr<const cpu::Shader> find(const Shader& shader, const Circumstances& around);
  const Feedback& feedback_of(const Shader& shader);

 private:
  std::map<std::pair<Hash, Bytes>, std::shared_ptr<const cpu::Shader>> shaders_;
  std::map<std::pair<Hash, Specialisation>, Feedback> feedback_;
};

}  // namespace fp::vk::soft
