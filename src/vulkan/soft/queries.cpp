#include "vulkan/soft/queries.h"

#include "base/error.h"

namespace fp::vk::soft {
namespace {

VkQueryType type_of(const Queries& queries) {
  return queries.pool->as<VkQueryPoolCreateInfo>()->queryType;
}

}  // namespace

void QueryResults::follow(const Action& action) {
  const Queries& named = action.queries;
  if (action.kind == ActionKind::BeginQuery) return begin(action);
  for (uint32_t index = named.first; index < named.first + named.count; ++index) {
    counts_.end({named.pool->id, index});
    open_streams_.erase({named.pool->id, index});
  }
}

// How several views share their counts out among their queries is the driver's choice.
void QueryResults::begin(const Action& action) {
  const Queries& named = action.queries;
  const auto* const indexed = action.call.as<call::CmdBeginQueryIndexedEXT>();
  const VkQueryControlFlags flags =
      indexed ? indexed->flags : action.call.as<call::CmdBeginQuery>()->flags;
  const redo::QueryCounts::Key key(named.pool->id, named.first);
  if (named.count != 1) return;
  imprecise_.erase(key);
  if (type_of(named) == VK_QUERY_TYPE_OCCLUSION) {
    counts_.begin(key);
    if ((flags & VK_QUERY_CONTROL_PRECISE_BIT) == 0) imprecise_.insert(key);
  } else if (type_of(named) == VK_QUERY_TYPE_TRANSFORM_FEEDBACK_STREAM_EXT) {
    counts_.begin(key, indexed ? indexed->index : 0);
    open_streams_.insert(key);
  }
}

// The executor counts no primitives while transform feedback is off, and a driver may.
cpu::Tally* QueryResults::tally(const cpu::Pipeline& drawn) {
  if (drawn.stream_entries.empty() && !open_streams_.empty()) spoil();
  return counts_.tally();
}

void QueryResults::copy(const Queries& queries, std::span<uint8_t> to) const {
  const size_t size = queries.flags & VK_QUERY_RESULT_64_BIT ? sizeof(uint64_t) : kWord;
  for (uint32_t each = 0; each < queries.count; ++each) {
    const redo::QueryCounts::Key key(queries.pool->id, queries.first + each);
    const std::optional<redo::QueryCounts::Counts> counts = counts_.result(key);
    if (!counts)
      unknowable("the CPU counts only occlusion and transform feedback, over draws that it runs");
    if ((*counts)[0] != 0 && imprecise_.contains(key))
      unknowable("an occlusion query that is not precise may give any number but 0");
    std::vector<uint64_t> values{(*counts)[0]};
    if (type_of(queries) != VK_QUERY_TYPE_OCCLUSION) values.push_back((*counts)[1]);
    if (queries.flags & VK_QUERY_RESULT_WITH_AVAILABILITY_BIT) values.push_back(1);
    for (const auto [index, value] : std::views::enumerate(values)) {
      const uint64_t at = each * queries.stride + index * size;
      if (at < to.size() && size <= to.size() - at) std::memcpy(&to[at], &value, size);
    }
  }
}

}  // namespace fp::vk::soft
