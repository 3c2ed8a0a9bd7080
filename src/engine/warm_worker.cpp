#include "engine/warm_worker.h"

#include "engine/backends.h"

namespace fp {

template <class Job>
auto RedoInWorker::run(const auto&... arguments) {
  const std::shared_ptr<void> turn = turn_ ? turn_() : nullptr;
  return worker_.run(backend_of(file_), Job{file_.path().string(), arguments...});
}

Redone<PartlyKnown> RedoInWorker::bytes(Moment moment, const Region& region) {
  return run<BytesJob>(moment, region);
}

Redone<FollowedTexel> RedoInWorker::follow(uint64_t draw, const Region& slice, TexelPlace texel) {
  return run<FollowJob>(draw, slice, texel);
}

Redone<Bytes> RedoInWorker::overlay(Overlay kind, Moment draw, const Region& slice,
                                    uint32_t sample) {
  return run<OverlayJob>(kind, draw, slice, sample);
}

Redone<ShadedVertices> RedoInWorker::vertices(Moment draw, const std::string& stage) {
  return run<VerticesJob>(draw, stage);
}

Redone<ShaderTrace> RedoInWorker::trace(const TraceQuery& query) { return run<TraceJob>(query); }

Redone<Cause> RedoInWorker::cause(uint64_t event, const CauseQuery& query) {
  return run<CauseJob>(event, query);
}

Redone<Ruling> RedoInWorker::judge(const JudgeRequest& request) { return run<JudgeJob>(request); }

}  // namespace fp
