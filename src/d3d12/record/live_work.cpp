#include "d3d12/record/live_work.h"

#include "d3d12/record/learnt.h"
#include "d3d12/record/own_objects.h"
#include "d3d12/record/registry.h"
#include "d3d12/rewrite/pipeline_edit.h"

namespace fp::record {

bool is_destroyed(Object& object) {
  const std::lock_guard lock(object.lock);
  return object.destroyed;
}

LiveWork::Known& LiveWork::known(ObjectId id) {
  const auto [entry, is_new] = known_.try_emplace(id);
  Known& found = entry->second;
  if (!is_new) return found;
  found.object = registry().find(id);
  const Creation* const made = found.object ? found.object->as<Creation>() : nullptr;
  if (!made || made->shaders.empty()) return found;
  edit::PipelineEdit pipeline(made->call, [&](Hash hash) { return shader_of(*made, hash)->bytes; });
  for (size_t stage = 0; stage < found.shaders.size(); ++stage) {
    const ByteView bytecode = pipeline.bytecode(static_cast<Stage>(stage));
    if (!bytecode.empty()) found.shaders[stage] = hash_bytes(bytecode);
  }
  return found;
}

const live::ShaderHashes& LiveWork::shaders_of(const Action& work) {
  return known(work.state.pipeline.value.plain).shaders;
}

const CommandSignatureInfo* LiveWork::command_signature(ObjectId id) {
  const ObjectPtr& object = known(id).object;
  if (!object) return nullptr;
  const std::optional<CommandSignatureInfo>& signature = learnt_of(*object).command_signature;
  return signature ? &*signature : nullptr;
}

void LiveWork::forget_the_dead() {
  if (known_.size() <= 2 * alive_) return;
  std::erase_if(known_, [](const auto& entry) {
    return !entry.second.object || is_destroyed(*entry.second.object);
  });
  alive_ = known_.size();
}

}  // namespace fp::record
