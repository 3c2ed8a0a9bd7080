#include "vulkan/record/profiler.h"

#include "base/error.h"
#include "vulkan/interpret/interpreter.h"
#include "vulkan/player/timestamps.h"
#include "vulkan/record/live_shaders.h"

namespace fp::vk {
namespace {

// None for a stage whose statistic needs an extension.
VkQueryPipelineStatisticFlags statistic_of(Stage stage) {
  switch (stage) {
    case Stage::Compute: return VK_QUERY_PIPELINE_STATISTIC_COMPUTE_SHADER_INVOCATIONS_BIT;
    case Stage::Pixel: return VK_QUERY_PIPELINE_STATISTIC_FRAGMENT_SHADER_INVOCATIONS_BIT;
    case Stage::Geometry: return VK_QUERY_PIPELINE_STATISTIC_GEOMETRY_SHADER_INVOCATIONS_BIT;
    case Stage::Domain:
      return VK_QUERY_PIPELINE_STATISTIC_TESSELLATION_EVALUATION_SHADER_INVOCATIONS_BIT;
    case Stage::Vertex: return VK_QUERY_PIPELINE_STATISTIC_VERTEX_SHADER_INVOCATIONS_BIT;
    default: return 0;
  }
}

bool is_of_statistics(const Action& action) {
  const Object* const pool = action.queries.pool;
  return pool && pool->as<VkQueryPoolCreateInfo>()->queryType == VK_QUERY_TYPE_PIPELINE_STATISTICS;
}

std::unique_ptr<ProfilePool> make_profile_pool(const Gpu& gpu,
                                               VkQueryPipelineStatisticFlags statistic,
                                               uint32_t least) {
  const VkQueryPoolCreateInfo info{
      .sType = kTagOf<VkQueryPoolCreateInfo>,
      .queryType = statistic ? VK_QUERY_TYPE_PIPELINE_STATISTICS : VK_QUERY_TYPE_TIMESTAMP,
      .queryCount = std::bit_ceil(least),
      .pipelineStatistics = statistic};
  return std::make_unique<ProfilePool>(statistic, info.queryCount,
                                       FP_MAKE(gpu, QueryPool, info, "make a pool of queries"));
}

// Empty if they cannot be read.
std::vector<uint64_t> read_counts(const Gpu& gpu, VkQueryPool pool, uint32_t count) {
  std::vector<uint64_t> all(count);
  if (gpu.functions.GetQueryPoolResults(gpu.device, pool, 0, count, count * sizeof(uint64_t),
                                        all.data(), sizeof(uint64_t),
                                        VK_QUERY_RESULT_64_BIT) != VK_SUCCESS)
    all.clear();
  return all;
}

}  // namespace

void BatchTimer::start(VkCommandBuffer list) const {
  for (const auto& [statistic, each] : pools_)
    queue_->device->gpu.functions.CmdResetQueryPool(list, pool(statistic), 0, each.used);
}

const BatchTimer::Call* BatchTimer::call_at(const Action& action) const {
  return next_ < calls_.size() && calls_[next_].number == action.number ? &calls_[next_] : nullptr;
}

void BatchTimer::before(VkCommandBuffer list, const Action& action) const {
  const Call* const timed = call_at(action);
  if (!timed) return;
  const Gpu& gpu = queue_->device->gpu;
  if (timed->statistic)
    gpu.functions.CmdBeginQuery(list, pool(timed->statistic), timed->first_count, 0);
  write_timestamp(gpu, list, pool(0), timed->first_timestamp);
}

void BatchTimer::after(VkCommandBuffer list, const Action& action) {
  const Call* const timed = call_at(action);
  if (!timed) return;
  ++next_;
  const Gpu& gpu = queue_->device->gpu;
  write_timestamp(gpu, list, pool(0), timed->first_timestamp + timed->views);
  if (timed->statistic) gpu.functions.CmdEndQuery(list, pool(timed->statistic), timed->first_count);
}

// With several views, the first place of a timestamp has the time, and a count is the sum of all.
void BatchTimer::report() {
  const Gpu& gpu = queue_->device->gpu;
  const std::vector<int64_t> times =
      read_timestamps(gpu, pool(0), pools_[0].used, queue_->timestamp_bits);
  std::map<VkQueryPipelineStatisticFlags, std::vector<uint64_t>> counts;
  for (auto& [statistic, each] : pools_) {
    if (statistic) counts[statistic] = read_counts(gpu, pool(statistic), each.used);
    spares_->give_back(std::move(each.queries));
  }
  if (times.empty())
    return messages_->report_fault("the driver gave no timestamps", /*has_rules=*/false);
  live::TimedSubmission found{.frame = frame_};
  for (const Call& each : calls_) {
    std::optional<uint64_t> invocations;
    if (const std::span<const uint64_t> all = counts[each.statistic]; !all.empty())
      invocations = std::ranges::fold_left(all.subspan(each.first_count, each.views), uint64_t{0},
                                           std::plus());
    found.add_call(each.shader,
                   times[each.first_timestamp + each.views] - times[each.first_timestamp],
                   invocations);
  }
  messages_->send(found);
}

std::shared_ptr<BatchTimer> Profiler::timer_for(const LiveQueue& queue, ByteView calls,
                                                Objects& objects) try {
  const LiveDevice& device = *queue.device;
  auto timer = std::make_shared<BatchTimer>();
  const auto reserve = [&](VkQueryPipelineStatisticFlags statistic, uint32_t places) {
    return (timer->pools_[statistic].used += places) - places;
  };
  bool program_counts = false;  // Only one query of a type may be open.
  interpret(calls, objects, [&](const Action& action) {
    if (action.kind == ActionKind::BeginQuery) program_counts |= is_of_statistics(action);
    if (action.kind == ActionKind::EndQuery) program_counts &= !is_of_statistics(action);
    if (!action.runs_shaders()) return;
    BatchTimer::Call& timed = timer->calls_.emplace_back(
        action.number,
        live::main_shader_of(action.kind == ActionKind::Draw, shader_hashes(action)));
    if (action.pass()) timed.views = std::max(std::popcount(action.pass()->now().view_mask), 1);
    timed.first_timestamp = reserve(0, 2 * timed.views);
    if (device.features.pipelineStatisticsQuery && !program_counts)
      timed.statistic = statistic_of(timed.shader.stage);
    if (timed.statistic) timed.first_count = reserve(timed.statistic, timed.views);
  });
  if (timer->calls_.empty()) return nullptr;
  if (queue.timestamp_bits == 0) runtime_failed("queue family {} has no timestamps", queue.family);

  auto& spares = spares_[&device];
  if (!spares) {
    spares = std::make_shared<live::SpareQueries<ProfilePool>>();
    messages_.send_once(ran_on(device.gpu.instance, device.gpu.adapter));
  }
  for (auto& [statistic, each] : timer->pools_) {
    each.queries = spares->take([&](const ProfilePool& spare) {
      return spare.statistic == statistic && spare.size >= each.used;
    });
    if (!each.queries) each.queries = make_profile_pool(device.gpu, statistic, each.used);
  }
  timer->queue_ = &queue;
  timer->messages_ = &messages_;
  timer->spares_ = spares;
  timer->frame_ = presents_ + 1;
  return timer;
} catch (const std::exception& error) {
  messages_.report_fault(error.what(), /*has_rules=*/false);
  return nullptr;
}

}  // namespace fp::vk
