// Finds the bytes of a checkpoint that were bound to an output which an atomic's result can reach.
#pragma once

#include <map>

#include "engine/judgement.h"
#include "inspect/checkpoints.h"
#include "inspect/range_index.h"
#include "model/thread_order.h"

namespace fp {

class ReachedOutputs {
 public:
  explicit ReachedOutputs(const FrameFile& file);

  // Through the draws and dispatches from `first_event` to the checkpoint's own.
  std::vector<ReachedBytes> in(const CheckpointInfo& checkpoint, uint64_t first_event);

 private:
  struct Output {
    bool is_target = false;
    ReachedBytes bytes;  // Within its buffer. A texture has only a record size, of 0 or 1.
    uint64_t first_mip = 0;
    uint64_t mips = 0;
    uint64_t first_slice = 0;
    uint64_t slices = 0;

    std::optional<ReachedBytes> within(const CheckpointInfo& checkpoint) const;
  };
  using FoundOutputs = std::multimap<ObjectId, Output>;
  struct OfResource {
    std::vector<Output> all;
    RangeIndex by_bytes;
  };
  using Outputs = std::map<ObjectId, OfResource>;

  const std::optional<PipelineOrder>& order_of(int64_t pipeline);
  const Outputs& outputs_of(int64_t event, const PipelineOrder& order);
  FoundOutputs find_outputs(int64_t event, const PipelineOrder& order);

  const FrameFile& file_;
  Statement draws_, bound_;
  std::map<int64_t, std::optional<PipelineOrder>> pipelines_;
  std::map<int64_t, Outputs> outputs_;  // By event.
};

}  // namespace fp
