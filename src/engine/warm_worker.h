// A worker that starts with the first job and stays alive, and a Redo that asks it.
#pragma once

#include "engine/redo_jobs.h"
#include "engine/worker.h"

namespace fp {

// Serves one thread at a time.
class WarmWorker {
 public:
  WarmWorker(RuntimeRequest runtime, WorkerOptions options)
      : runtime_(std::move(runtime)), options_(std::move(options)) {}

  // After a job that ended the worker, the next starts another.
  auto run(const Backend& backend, const auto& job) {
    if (&backend != std::exchange(backend_, &backend)) worker_.reset();
    if (!worker_) worker_.emplace(backend, runtime_, options_);
    try {
      return worker_->run(job);
    } catch (...) {
      if (!worker_->takes_jobs()) worker_.reset();
      throw;
    }
  }

 private:
  RuntimeRequest runtime_;
  WorkerOptions options_;
  const Backend* backend_ = nullptr;
  std::optional<Worker> worker_;
};

class RedoInWorker : public Redo {
 public:
  // `turn` is called before each job, and its result held until that ends.
  using Turn = std::function<std::shared_ptr<void>()>;
  RedoInWorker(WarmWorker& worker, const FrameFile& file, Turn turn = {})
      : worker_(worker), file_(file), turn_(std::move(turn)) {}

  Redone<PartlyKnown> bytes(Moment moment, const Region& region) override;
  Redone<FollowedTexel> follow(uint64_t draw, const Region& slice, TexelPlace texel) override;
  Redone<Bytes> overlay(Overlay kind, Moment draw, const Region& slice, uint32_t sample) override;
  Redone<ShadedVertices> vertices(Moment draw, const std::string& stage) override;
  Redone<ShaderTrace> trace(const TraceQuery& query) override;
  Redone<Cause> cause(uint64_t event, const CauseQuery& query) override;
  Redone<Ruling> judge(const JudgeRequest& request) override;

 private:
  template <class Job>
  auto run(const auto&... arguments);

  WarmWorker& worker_;
  const FrameFile& file_;
  Turn turn_;
};

}  // namespace fp
