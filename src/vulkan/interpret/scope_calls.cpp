// Command buffers, labels, queries and conditional rendering.
#include "vulkan/interpret/meanings.h"

namespace fp::vk::call {
namespace {

void labels(const VkDebugUtilsLabelEXT& label, ActionKind kind, Action& action) {
  action.kind = kind;
  action.marker = label.pLabelName ? label.pLabelName : "";
}

Queries& name_queries(Action& action, ActionKind kind, VkQueryPool handle, uint32_t first,
                      uint32_t count) {
  action.kind = kind;
  Object* const pool = object_of(handle);
  const uint32_t all = pool ? pool->as<VkQueryPoolCreateInfo>()->queryCount : 0;
  first = std::min(first, all);
  return action.queries = {.pool = pool, .first = first, .count = std::min(count, all - first)};
}

// With several views, it takes a query for each.
Queries& name_query(Action& action, ActionKind kind, const auto& call) {
  const uint32_t views = action.pass() ? action.pass()->now().view_mask : 0;
  return name_queries(action, kind, call.queryPool, call.query, std::max(std::popcount(views), 1));
}

void begin_query(const auto& call, Action& action) {
  name_query(action, ActionKind::BeginQuery, call);
  ++action.state.scope.open_queries;
}

void end_query(const auto& call, Action& action) {
  name_query(action, ActionKind::EndQuery, call);
  uint32_t& open = action.state.scope.open_queries;
  open -= open > 0;
}

uint32_t values_in_query(const VkQueryPoolCreateInfo& pool) {
  if (pool.queryType == VK_QUERY_TYPE_PIPELINE_STATISTICS)
    return std::popcount(pool.pipelineStatistics);
  return pool.queryType == VK_QUERY_TYPE_TRANSFORM_FEEDBACK_STREAM_EXT ? 2 : 1;
}

}  // namespace

FP_PLAIN_MEANING(BeginCommandBuffer) {
  action.starts_list = true;
  action.state = {.scope = std::move(action.state.scope)};
  ++action.state.scope.depth;
}

FP_PLAIN_MEANING(EndCommandBuffer) {
  uint32_t& depth = action.state.scope.depth;
  depth -= depth > 0;
}

FP_PLAIN_MEANING(CmdExecuteCommands) { action.kind = ActionKind::Nothing; }

FP_MEANING(CmdBeginDebugUtilsLabelEXT) {
  labels(*call.pLabelInfo, ActionKind::BeginMarker, action);
}
FP_MEANING(CmdInsertDebugUtilsLabelEXT) { labels(*call.pLabelInfo, ActionKind::SetMarker, action); }
FP_PLAIN_MEANING(CmdEndDebugUtilsLabelEXT) { action.kind = ActionKind::EndMarker; }
FP_MEANING(QueueBeginDebugUtilsLabelEXT) {
  labels(*call.pLabelInfo, ActionKind::BeginMarker, action);
}
FP_MEANING(QueueInsertDebugUtilsLabelEXT) {
  labels(*call.pLabelInfo, ActionKind::SetMarker, action);
}
FP_PLAIN_MEANING(QueueEndDebugUtilsLabelEXT) { action.kind = ActionKind::EndMarker; }

FP_MEANING(CmdBeginQuery) { begin_query(call, action); }
FP_MEANING(CmdBeginQueryIndexedEXT) { begin_query(call, action); }
FP_MEANING(CmdEndQuery) { end_query(call, action); }
FP_MEANING(CmdEndQueryIndexedEXT) { end_query(call, action); }
FP_MEANING(CmdWriteTimestamp) {
  name_query(action, ActionKind::EndQuery, call).is_timestamp = true;
}
FP_MEANING(CmdWriteTimestamp2) {
  name_query(action, ActionKind::EndQuery, call).is_timestamp = true;
}

FP_MEANING(CmdResetQueryPool) {
  name_queries(action, ActionKind::Other, call.queryPool, call.firstQuery, call.queryCount).resets =
      true;
}

FP_MEANING(CmdCopyQueryPoolResults) {
  Queries& queries = name_queries(action, ActionKind::ResolveQueries, call.queryPool,
                                  call.firstQuery, call.queryCount);
  queries.flags = call.flags;
  queries.stride = call.stride;
  if (queries.count == 0) return;
  const uint64_t values = values_in_query(*queries.pool->as<VkQueryPoolCreateInfo>()) +
                          (call.flags & VK_QUERY_RESULT_WITH_AVAILABILITY_BIT ? 1 : 0);
  const uint64_t each = values * (call.flags & VK_QUERY_RESULT_64_BIT ? 2 : 1) * kWord;
  add_named(action, as_write(buffer_access(object_of(call.dstBuffer), call.dstOffset,
                                           (queries.count - 1) * call.stride + each, Role::Query)));
}

FP_MEANING(CmdBeginConditionalRenderingEXT) {
  action.kind = ActionKind::Predicate;
  const VkConditionalRenderingBeginInfoEXT& info = *call.pConditionalRenderingBegin;
  ListState::Scope& scope = action.state.scope;
  scope.predicate = {
      .buffer = object_of(info.buffer), .offset = info.offset, .size = kWord, .by = action.number};
  scope.inverts_predicate = info.flags & VK_CONDITIONAL_RENDERING_INVERTED_BIT_EXT;
  add_named(action, scope.predicate.access(Role::Predicate));
}

FP_PLAIN_MEANING(CmdEndConditionalRenderingEXT) {
  action.kind = ActionKind::Predicate;
  action.state.scope.predicate = {};
}

}  // namespace fp::vk::call
