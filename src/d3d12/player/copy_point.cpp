#include "d3d12/player/copy_point.h"

#include <algorithm>
#include <bit>
#include <deque>
#include <ranges>
#include <utility>

#include "base/error.h"
#include "d3d12/interpret/resource_states.h"
#include "d3d12/interpret/subresources.h"
#include "d3d12/interpret/tile_map.h"
#include "d3d12/player/barriers.h"
#include "d3d12/player/copy_quirks.h"
#include "d3d12/player/tile_buffer.h"
#include "format/texel_format.h"

namespace fp {
namespace {

struct Job {
  const Copy* copy;
  ID3D12Resource* resource;
  bool reads;
  std::optional<Bytes> bytes;
  D3D12_RESOURCE_STATES state;
  bool written = false;
};

// Jobs that share a subresource move together.
void move_all(ID3D12GraphicsCommandList* list, std::vector<Job>& jobs, auto state_for) {
  Barriers barriers;
  for (Job& job : jobs) {
    const D3D12_RESOURCE_STATES to = state_for(job);
    barriers.add(job.resource, job.copy->region.subresource, std::exchange(job.state, to), to);
  }
  barriers.flush(list);
}

// Wine's runtime ignores a barrier on a stencil plane unless its depth plane moves with it.
void add_depth_planes(const Gpu& gpu, std::vector<Job>& jobs, std::deque<Copy>& storage) {
  for (size_t i = 0, count = jobs.size(); i < count; ++i) {
    const Copy& stencil = *jobs[i].copy;
    if (stencil.region.subresource == 0) continue;
    D3D12_RESOURCE_DESC desc;
    jobs[i].resource->GetDesc(&desc);
    SubresourcePlace place = place_of(desc, stencil.region.subresource);
    if (!has_stencil(desc.Format) || std::exchange(place.plane, 0) == 0) continue;
    const Region depth{stencil.region.resource, subresource_at(desc, place)};
    if (std::ranges::any_of(jobs, [&](const Job& job) { return job.copy->region == depth; }) ||
        !find_copy_quirks(gpu.device()).libvkd3d) {
      continue;
    }
    storage.push_back({.region = depth, .from = stencil.depth_state, .back = stencil.depth_state});
    jobs.push_back(
        {&storage.back(), jobs[i].resource, false, {}, stencil.depth_state, jobs[i].written});
  }
}

void mark_splits(ID3D12GraphicsCommandList* list, const std::vector<Job>& jobs,
                 D3D12_RESOURCE_BARRIER_FLAGS half) {
  Barriers barriers;
  for (const Job& job : jobs) {
    const Copy& copy = *job.copy;
    if (copy.splitting)
      barriers.add(job.resource, copy.region.subresource, copy.back, copy.from, half);
  }
  barriers.flush(list);
}

void put_enhanced(ID3D12GraphicsCommandList* list, const D3D12_BARRIER_GROUP& group) {
  const auto newer = query<ID3D12GraphicsCommandList7>(list);
  if (!newer) runtime_failed("this runtime lacks enhanced barriers, which the frame uses");
  newer->Barrier(1, &group);
}

void change_layouts(ID3D12GraphicsCommandList* list, const std::vector<Job>& jobs, auto way) {
  LayoutBarriers barriers;
  std::set<std::pair<ID3D12Resource*, uint32_t>> seen;
  for (const Job& job : jobs) {
    const uint32_t subresource = job.copy->region.subresource;
    if (job.copy->layouts.enhanced() && seen.emplace(job.resource, subresource).second) {
      (barriers.*way)(job.resource, subresource, job.copy->layouts);
    }
  }
  for (const D3D12_BARRIER_GROUP& round : barriers.rounds()) put_enhanced(list, round);
}

}  // namespace

void finish_all_accesses(ID3D12GraphicsCommandList* list) {
  const D3D12_GLOBAL_BARRIER all{D3D12_BARRIER_SYNC_ALL, D3D12_BARRIER_SYNC_ALL,
                                 D3D12_BARRIER_ACCESS_COMMON, D3D12_BARRIER_ACCESS_COMMON};
  put_enhanced(list,
               {.Type = D3D12_BARRIER_TYPE_GLOBAL, .NumBarriers = 1, .pGlobalBarriers = &all});
}

void start_batch(Batch& batch, TransferTools& tools, D3D12_COMMAND_LIST_TYPE type,
                 std::span<const Copy> copies, PlayerHost& host) {
  uint64_t bytes = 0;
  for (const Copy& copy : copies) bytes += host.reads(copy) ? copy.staging : 0;
  host.make_room(bytes);
  batch.transfers = std::make_shared<Transfers>(tools, type, bytes);
}

void finish_batch(Batch batch, PlayerHost& host) {
  if (auto* first = batch.transfers->close_prologue())
    batch.lists.insert(batch.lists.begin(), first);
  if (auto* last = batch.transfers->close_epilogue()) batch.lists.push_back(last);
  host.submit(std::move(batch));
}

void read_mapped_copies(std::span<const Copy> copies, PlayerHost& host, Batch& batch) {
  for (const Copy& copy : copies) {
    if (!copy.is_mapped() || !host.reads(copy)) continue;
    if (auto* buffer = static_cast<ID3D12Resource*>(host.object(copy.region.resource))) {
      batch.reads.push_back({copy, batch.transfers->read_mapped(buffer, copy.region)});
    } else {
      host.read_failed(copy, "the resource is gone");
    }
  }
}

void make_copies(const Gpu& gpu, ID3D12GraphicsCommandList* list, std::span<const Copy> copies,
                 PlayerHost& host, Batch& batch, const CopyReader& read) {
  std::vector<Job> jobs;
  bool any_read = false;
  for (const Copy& copy : copies) {
    if (!needs_list(copy)) continue;
    Job job{&copy, static_cast<ID3D12Resource*>(host.object(copy.region.resource)),
            host.reads(copy), host.bytes_for(copy), copy.from};
    if (!job.resource) {
      if (job.reads) host.read_failed(copy, "the resource is gone");
    } else if (job.reads || job.bytes) {
      any_read |= job.reads;
      job.written = job.bytes.has_value();
      jobs.push_back(std::move(job));
    }
  }

  std::deque<Copy> depth_planes;
  add_depth_planes(gpu, jobs, depth_planes);
  std::set<std::pair<ID3D12Resource*, uint32_t>> written;
  for (const Job& job : jobs) {
    if (job.written) written.emplace(job.resource, job.copy->region.subresource);
  }

  TileBuffer tiles(gpu, list, batch);
  change_layouts(list, jobs, &LayoutBarriers::to_common);
  mark_splits(list, jobs, D3D12_RESOURCE_BARRIER_FLAG_END_ONLY);
  if (any_read) move_all(list, jobs, [](const Job&) { return D3D12_RESOURCE_STATE_COPY_SOURCE; });
  const auto read_back = [&](const Copy& copy, ID3D12Resource* resource) {
    batch.reads.push_back({copy, copy.kind == CopyKind::Tile
                                     ? tiles.read(resource, copy.region)
                                     : batch.transfers->read(list, resource, copy.region)});
  };
  for (const Job& job : jobs) {
    try {
      if (!job.reads) continue;
      read ? read(*job.copy, job.resource) : read_back(*job.copy, job.resource);
    } catch (const Error& error) {
      host.read_failed(*job.copy, error.what());
    }
  }

  // Between two read-only states a driver need not wait, and the program's next write could then
  // overlap the copy.
  move_all(list, jobs, [&](const Job& job) {
    const bool passes = written.contains({job.resource, job.copy->region.subresource}) ||
                        (is_read_only(job.copy->back) && !job.copy->read_only);
    return passes ? D3D12_RESOURCE_STATE_COPY_DEST : job.state;
  });
  for (const Job& job : jobs) {
    try {
      if (!job.bytes) continue;
      const Region& region = job.copy->region;
      job.copy->kind == CopyKind::Tile
          ? tiles.write(job.resource, region, *job.bytes)
          : batch.transfers->write(list, job.resource, region, *job.bytes);
    } catch (const Error& error) {
      host.write_failed(*job.copy, error.what());
    }
  }
  move_all(list, jobs, [](const Job& job) { return job.copy->back; });
  mark_splits(list, jobs, D3D12_RESOURCE_BARRIER_FLAG_BEGIN_ONLY);
  change_layouts(list, jobs, &LayoutBarriers::from_common);
}

void make_copies_alone(const Gpu& gpu, ID3D12GraphicsCommandList* list,
                       std::span<const Copy> copies, PlayerHost& host, Batch& batch) {
  const auto are_alike = [](const Copy& a, const Copy& b) {
    return a.sample_pattern == b.sample_pattern;
  };
  for (const auto alike : copies | std::views::chunk_by(are_alike)) {
    const SamplePattern& pattern = alike.front().sample_pattern;
    const auto newer = pattern.samples ? query<ID3D12GraphicsCommandList1>(list)
                                       : Com<ID3D12GraphicsCommandList1>();
    auto positions = std::bit_cast<std::array<D3D12_SAMPLE_POSITION, 16>>(pattern.positions);
    if (newer) newer->SetSamplePositions(pattern.samples, pattern.pixels, positions.data());
    make_copies(gpu, list, alike, host, batch);
    if (newer) newer->SetSamplePositions(0, 0, nullptr);
  }
}

}  // namespace fp
