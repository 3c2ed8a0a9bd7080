#include "d3d12/plan/transfer_planning.h"

#include <ranges>
#include <utility>

#include "d3d12/interpret/feedback.h"
#include "d3d12/interpret/subresources.h"
#include "d3d12/plan/copies.h"
#include "format/texel_format.h"

namespace fp {
namespace {

// Past this, the rest of a run shares one checkpoint. An atlas may take thousands of small copies.
constexpr uint64_t kMostRunBytes = 4 * kMiB;
// A smaller range of a buffer always gets a checkpoint of its own.
constexpr uint64_t kLeastRunRange = kMiB;

bool in_readback_heap(const Access& access) {
  return access.resource->info.memory.Type == D3D12_HEAP_TYPE_READBACK;
}

// Empty for results that any right runtime must give again.
std::string_view incomparable_results(D3D12_QUERY_TYPE type) {
  switch (type) {
    case D3D12_QUERY_TYPE_TIMESTAMP: return "timestamps";
    case D3D12_QUERY_TYPE_PIPELINE_STATISTICS:
    case D3D12_QUERY_TYPE_PIPELINE_STATISTICS1:
    case D3D12_QUERY_TYPE_VIDEO_DECODE_STATISTICS: return "statistics";
    default: return {};
  }
}

// Runtimes put multisampled depth and stencil back only together, so both are copied.
std::vector<Access> with_other_planes(std::span<const Access> accesses) {
  std::vector<Access> all(accesses.begin(), accesses.end());
  for (Access other : accesses) {
    const D3D12_RESOURCE_DESC& desc = other.resource->info.desc;
    if (!other.use.writes || desc.SampleDesc.Count == 1 || !has_stencil(desc.Format)) continue;
    SubresourcePlace place = place_of(desc, other.region.subresource);
    place.plane ^= 1;
    other.region.subresource = subresource_at(desc, place);
    const auto writes_it = [&](const Access& each) {
      return each.use.writes && each.region == other.region;
    };
    if (std::ranges::none_of(accesses, writes_it)) all.push_back(other);
  }
  return all;
}

}  // namespace

void TransferPlanning::want(std::span<const Access> accesses) {
  for (const Access& access : with_other_planes(accesses)) {
    if (!access.use.writes) {
      end_run(access.region);
    } else if (is_feedback_map(access.resource->info.desc)) {
      at_.note_incomparable(access, kFeedbackBytes);
    } else if (in_readback_heap(access)) {
      readback_writes_.push_back({access, at_.number, at_.is_chosen(CopyKind::Transfer, access)});
    } else if (!access.is_structure() && at_.is_chosen(CopyKind::Transfer, access)) {
      want_one(access);
    }
  }
}

void TransferPlanning::want_one(const Access& written) {
  auto copy = copy_of_transfer(written, at_.request.queue_type);
  const ResourceInfo& info = written.resource->info;
  // A reserved texture may be far larger than all the memory behind it.
  if (info.reserved && !is_buffer(info.desc)) copy = at_.within_limit(written, copy);
  if (copy) copy->deferred = at_.wanted.deferring();
  const bool is_small_range = is_buffer(info.desc) && written.region.count < kLeastRunRange;
  if (!copy || copy->deferred || is_small_range) return at_.wanted.add(copy, at_.number);
  add_to_run(*copy);
}

void TransferPlanning::add_to_run(Copy copy) {
  copy.after = at_.number;
  const auto [found, is_new] = runs_.try_emplace(copy.region, copy);
  if (is_new) return;
  Run& run = found->second;
  run.bytes += run.latest.staging;
  copy.deferred = run.bytes > kMostRunBytes;
  if (!copy.deferred) at_.wanted.add(run.latest, run.latest.after);
  run.latest = copy;
}

void TransferPlanning::end_run(const Region& region) {
  if (const auto run = runs_.extract(region))
    at_.wanted.add(run.mapped().latest, run.mapped().latest.after);
}

void TransferPlanning::end_runs() {
  while (!runs_.empty()) end_run(runs_.begin()->first);
}

void TransferPlanning::resolve_queries(const Queries& queries, const std::vector<Access>& results) {
  std::string_view what = incomparable_results(queries.type);
  if (what.empty() && !at_.request.ended_queries[queries.heap].missing(queries.indices).empty())
    what = "the results of queries from before the capture";
  if (what.empty()) {
    want(results);
  } else {
    for (const Access& access : results) {
      at_.note_incomparable(access, what);
      if (in_readback_heap(access)) readback_writes_.push_back({access, at_.number});
    }
  }
  at_.keep_contents(CopyKind::Query, results);
}

// A readback heap is read after the submission, so each byte belongs to its last writer.
void TransferPlanning::end_part() {
  end_runs();
  std::map<ObjectId, RangeSet> written_later;
  for (const auto& [access, call, wanted] : readback_writes_ | std::views::reverse) {
    const auto [memory, range] = in_memory(access);
    RangeSet& later = written_later[memory];
    for (const auto [first, end] : wanted ? later.missing(range) : std::vector<Range>{}) {
      const ObjectId buffer = access.region.resource;
      const Region region{buffer, 0, access.region.first + first - range.first, end - first};
      at_.wanted.add(Copy{.kind = CopyKind::Transfer, .region = region, .read_only = true}, call);
      at_.result.uses[buffer].read_mapped = true;
    }
    later.add(range);
  }
  readback_writes_.clear();
}

}  // namespace fp
