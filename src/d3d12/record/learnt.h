// What planning needs of a pipeline, a root signature or a command signature. Such objects never
// change, so it is worked out once, on whichever thread first asks.
#pragma once

#include "d3d12/record/object.h"

namespace fp::record {

struct Learnt {
  std::optional<PipelineInfo> pipeline;
  std::optional<RootSignature> root_signature;
  std::optional<CommandSignatureInfo> command_signature;
  std::string failure;  // Why a root signature cannot be read.
};

// Empty for any other object. It lasts as long as the object does.
const Learnt& learnt_of(Object& object);
std::shared_ptr<const PipelineShader> learnt_of(const Shader& shader);

}  // namespace fp::record
