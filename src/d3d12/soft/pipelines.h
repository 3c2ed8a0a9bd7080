// Turns the calls that made pipelines into the CPU's.
#pragma once

#include "cpu/pipeline.h"
#include "d3d12/stored/step_source.h"

namespace fp::soft {

cpu::Tests tests_of(const D3D12_DEPTH_STENCIL_DESC2& desc);

struct SoftPipeline : cpu::Pipeline {
  D3D12_INDEX_BUFFER_STRIP_CUT_VALUE strip_cut{};
};

class Pipelines {
 public:
  // Gives the call that made an object, or no bytes.
  using Calls = std::function<Bytes(ObjectId)>;

  Pipelines(StepSource& shaders, Calls calls) : source_(shaders), calls_(std::move(calls)) {}

  // With `listed`, its shaders have their listings. Throws an Error for an unknown answer if the
  // CPU cannot run it.
  const SoftPipeline& find(ObjectId id, bool listed);

 private:
  SoftPipeline make(ByteView call, bool listed);
  std::shared_ptr<const cpu::Shader> shader(ByteView bytecode, Stage stage, bool listed);

  StepSource& source_;
  Calls calls_;
  std::map<std::pair<ObjectId, bool>, SoftPipeline> pipelines_;
  std::map<std::pair<Hash, bool>, std::shared_ptr<const cpu::Shader>> shaders_;
};

}  // namespace fp::soft
