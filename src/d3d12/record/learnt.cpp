#include "d3d12/record/learnt.h"

#include "base/error.h"
#include "d3d12/api/calls.h"

namespace fp::record {
namespace {

Learnt learn(const Creation& creation) {
  Learnt learnt;
  api::Arena arena;
  api::Translator untranslated;
  ByteReader in(creation.call);
  const api::Call call = api::decode(in, arena, untranslated);
  try {
    learnt.root_signature = root_signature_made_by(call);
  } catch (const Error& error) {
    learnt.failure = error.what();
  }
  PipelineInfo pipeline{.exports = creation.exports};
  for (const ShaderPtr& shader : creation.shaders) pipeline.shaders.push_back(learnt_of(*shader));
  for (const ObjectId id : state_object_parts(call)) {
    const auto part = std::ranges::find(creation.objects, id, &Object::id);
    if (part != creation.objects.end())
      pipeline.include(learnt_of(**part).pipeline.value_or(PipelineInfo{}));
  }
  if (const auto* command = call.as<api::device::CreateCommandSignature>()) {
    learnt.command_signature = read_command_signature(*command->pDesc);
  } else if (!pipeline.shaders.empty()) {
    pipeline.streams_output = api::pipeline_parts(call).streams_output;
    learnt.pipeline = std::move(pipeline);
  }
  return learnt;
}

}  // namespace

const Learnt& learnt_of(Object& object) {
  static const auto* const nothing = new Learnt;
  const Creation* creation = object.as<Creation>();
  if (!creation || creation->call.empty()) return *nothing;
  if (const std::lock_guard lock(object.lock); object.learnt) return *object.learnt;
  auto learnt = std::make_shared<const Learnt>(learn(*creation));
  const std::lock_guard lock(object.lock);
  if (!object.learnt) object.learnt = std::move(learnt);
  return *object.learnt;
}

std::shared_ptr<const PipelineShader> learnt_of(const Shader& shader) {
  const std::lock_guard lock(shader.mutex);
  if (!shader.learnt) shader.learnt = pipeline_shader(shader.hash, shader.bytes);
  return shader.learnt;
}

}  // namespace fp::record
