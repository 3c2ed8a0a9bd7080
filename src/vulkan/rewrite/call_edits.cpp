#include "vulkan/rewrite/call_edits.h"

#include "vulkan/rewrite/added_calls.h"

namespace fp::vk::editing {

CallEdits::Applied CallEdits::applied_to(ByteView calls) const {
  Applied result;
  ByteWriter out;
  api::Arena arena;
  api::Translator plain;
  const Change none;
  for (ByteReader in(calls); !in.done(); arena.release()) {
    const ByteView own = api::decode(in, arena, plain).bytes;
    const auto number = static_cast<uint32_t>(result.numbers.size());
    const auto found = changes_.find(number);
    const Change& change = found == changes_.end() ? none : found->second;
    const auto put = [&](ByteView call) {
      out.put_bytes(call);
      if (!call.empty()) result.causes.push_back(number);
    };
    result.starts.push_back(result.causes.size());
    std::ranges::for_each(change.before, put);
    result.numbers.push_back(result.causes.size());
    put(change.itself ? ByteView(*change.itself) : own);
    std::ranges::for_each(change.after, put);
  }
  result.calls = out.copy();
  return result;
}

bool PipelineBinder::bind(const Action& action, const Object& wanted, CallEdits& edits) {
  const bool computes = action.kind == ActionKind::Dispatch;
  const BindPoint& own = action.bind_point();
  Bound& bound = bound_[computes];
  const bool is_unused = std::exchange(bound.by, own.pipeline_by) != own.pipeline_by;
  if (is_unused) bound.pipeline = own.pipeline;
  if (std::exchange(bound.pipeline, &wanted) == &wanted) return true;
  if (!is_unused && action.state.scope.streams) return false;
  Bytes binds = encoded(call::CmdBindPipeline{
      computes ? VK_PIPELINE_BIND_POINT_COMPUTE : VK_PIPELINE_BIND_POINT_GRAPHICS,
      id_handle<VkPipeline>(wanted.id)});
  is_unused ? edits.replace(own.pipeline_by, std::move(binds))
            : edits.insert_before(action.number, std::move(binds));
  return true;
}

}  // namespace fp::vk::editing
