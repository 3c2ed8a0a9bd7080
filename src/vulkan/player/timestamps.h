// Timestamps of our own.
#pragma once

#include "vulkan/player/gpu.h"

namespace fp::vk {

inline Owned<VkQueryPool> timestamp_pool(const Gpu& gpu, uint32_t count) {
  const VkQueryPoolCreateInfo info{.sType = kTagOf<VkQueryPoolCreateInfo>,
                                   .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                   .queryCount = count};
  return FP_MAKE(gpu, QueryPool, info, "make a pool of timestamps");
}

// Once all that comes before it has finished.
inline void write_timestamp(const Gpu& gpu, VkCommandBuffer list, VkQueryPool pool,
                            uint32_t query) {
  gpu.functions.CmdWriteTimestamp(list, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, pool, query);
}

// Each in nanoseconds after the first. Empty if they cannot be read. `bits` are those that count.
inline std::vector<int64_t> read_timestamps(const Gpu& gpu, VkQueryPool pool, uint32_t count,
                                            uint32_t bits) {
  std::vector<uint64_t> ticks(count);
  if (gpu.functions.GetQueryPoolResults(gpu.device, pool, 0, count, count * sizeof(uint64_t),
                                        ticks.data(), sizeof(uint64_t),
                                        VK_QUERY_RESULT_64_BIT) != VK_SUCCESS)
    return {};
  std::vector<int64_t> times(count);
  std::ranges::transform(ticks, times.begin(), [&](uint64_t each) {
    const uint64_t elapsed = (each - ticks[0]) & (UINT64_MAX >> (64 - bits));
    return static_cast<int64_t>(static_cast<double>(elapsed) *
                                gpu.properties.limits.timestampPeriod);
  });
  return times;
}

}  // namespace fp::vk
