// Times the draws and dispatches of the running program, as the relay records them again.
#pragma once

#include "live/message_files.h"
#include "live/spare_queries.h"
#include "vulkan/interpret/objects.h"
#include "vulkan/record/queue_work.h"

namespace fp::vk {

// Timestamps, or with a `statistic` the invocations of one stage. A pool of several statistics
// could not be used on every queue, nor around a draw of meshes.
struct ProfilePool {
  VkQueryPipelineStatisticFlags statistic = 0;
  uint32_t size = 0;
  Owned<VkQueryPool> pool;
};

// Of one batch that has no splits. It must live until the GPU is done with that.
class BatchTimer {
 public:
  // At the start of the command buffer.
  void start(VkCommandBuffer list) const;
  void before(VkCommandBuffer list, const Action& action) const;
  void after(VkCommandBuffer list, const Action& action);
  // Once it has run.
  void report();

 private:
  friend class Profiler;
  struct Call {
    uint32_t number = 0;
    live::MainShader shader;
    uint32_t views = 1;  // Each of its queries takes a place for each.
    uint32_t first_timestamp = 0;
    VkQueryPipelineStatisticFlags statistic = 0;  // None if it is not counted.
    uint32_t first_count = 0;
  };
  struct UsedPool {
    uint32_t used = 0;
    std::unique_ptr<ProfilePool> queries;
  };
  const Call* call_at(const Action& action) const;
  VkQueryPool pool(VkQueryPipelineStatisticFlags statistic) const {
    return pools_.at(statistic).queries->pool.get();
  }

  const LiveQueue* queue_ = nullptr;
  live::MessageWriter* messages_ = nullptr;
  std::shared_ptr<live::SpareQueries<ProfilePool>> spares_;
  uint64_t frame_ = 0;
  std::vector<Call> calls_;
  size_t next_ = 0;
  std::map<VkQueryPipelineStatisticFlags, UsedPool> pools_;
};

// It works under the session's lock.
class Profiler {
 public:
  Profiler(live::MessageWriter& messages, const std::atomic<uint64_t>& presents)
      : messages_(messages), presents_(presents) {}

  // Null if there is nothing to time, or it cannot be.
  std::shared_ptr<BatchTimer> timer_for(const LiveQueue& queue, ByteView calls, Objects& objects);
  // Once its work has been reported.
  void forget_device(const LiveDevice& device) { spares_.erase(&device); }

 private:
  live::MessageWriter& messages_;
  const std::atomic<uint64_t>& presents_;
  std::map<const LiveDevice*, std::shared_ptr<live::SpareQueries<ProfilePool>>> spares_;
};

}  // namespace fp::vk
