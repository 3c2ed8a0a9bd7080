#include "d3d12/timeline/unrun_writes.h"

#include "d3d12/api/calls.h"
#include "d3d12/timeline/call_records.h"

namespace fp {
namespace {

using namespace api::list;

// Counts the render passes, queries and split barriers that are open.
struct OpenStretches {
  void see(const api::Call& call) {
    if (const auto* pass = call.as<BeginRenderPass>()) {
      count += !(pass->Flags & D3D12_RENDER_PASS_FLAG_RESUMING_PASS);
      suspends = pass->Flags & D3D12_RENDER_PASS_FLAG_SUSPENDING_PASS;
    } else if (call.as<EndRenderPass>()) {
      count -= !suspends;
    } else if (call.as<BeginQuery>()) {
      ++count;
    } else if (const auto* query = call.as<EndQuery>()) {
      count -= query->Type != D3D12_QUERY_TYPE_TIMESTAMP;
    } else if (const auto* all = call.as<ResourceBarrier>(); all && all->pBarriers) {
      for (const auto& barrier : std::span(all->pBarriers, all->NumBarriers)) {
        count += barrier.Flags == D3D12_RESOURCE_BARRIER_FLAG_BEGIN_ONLY;
        count -= barrier.Flags == D3D12_RESOURCE_BARRIER_FLAG_END_ONLY;
      }
    }
    count = std::max(count, 0);
  }

  int count = 0;
  bool suspends = false;
};

}  // namespace

UnrunWrites::UnrunWrites(std::span<const DecodedList> lists, Objects& objects) {
  OpenStretches open;
  uint32_t number = 0;
  uint32_t start = 0;
  for (const DecodedList& list : lists) {
    for (const api::Call& call : list.calls) {
      ++number;
      if (call.as<api::View>()) continue;
      if (reads_records(call, objects)) {
        reads_any_ = true;
        if (open.count > 0) starts_.insert(start);
      }
      open.see(call);
      if (open.count == 0) start = number;
    }
  }
}

void UnrunWrites::add(const Access& access) {
  if (!reads_any_ || !access.use.writes || !is_buffer(access.resource->info.desc)) return;
  const auto [memory, range] = in_memory(access);
  written_[memory].add(range);
}

bool UnrunWrites::touch(const Access& access) const {
  const auto [memory, range] = in_memory(access);
  const auto found = written_.find(memory);
  return found != written_.end() && found->second.missing(range) != std::vector{range};
}

}  // namespace fp
