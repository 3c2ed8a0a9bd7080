// What rules and the profile go by, of a draw or a dispatch.
#pragma once

#include "live/live_call.h"
#include "vulkan/interpret/action.h"

namespace fp::vk {

inline live::ShaderHashes shader_hashes(const Action& work) {
  live::ShaderHashes hashes;
  if (!work.pipeline()) return hashes;
  for (const auto& shader : work.pipeline()->shaders) {
    if (shader->stage != Stage::Library && !shader->code->bytes.empty())
      hashes[std::to_underlying(shader->stage)] = shader->code->hash;
  }
  return hashes;
}

}  // namespace fp::vk
