#include "d3d12/player/copy_point.h"

#include <utility>

#include "base/error.h"
#include "d3d12/player/barriers.h"
#include "d3d12/timeline/resource_states.h"

namespace fp {
namespace {

struct Job {
  const Copy* copy;
  ID3D12Resource* resource;
  bool reads;
  std::optional<Bytes> bytes;
  D3D12_RESOURCE_STATES state;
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

}  // namespace

void make_copies(ID3D12GraphicsCommandList* list, std::span<const Copy> copies, PlayerHost& host,
                 Batch& batch) {
  std::vector<Job> jobs;
  std::set<std::pair<ID3D12Resource*, uint32_t>> written;
  bool any_read = false;
  for (const Copy& copy : copies) {
    if (copy.kind == CopyKind::Predicate) continue;
    Job job{&copy, static_cast<ID3D12Resource*>(host.object(copy.region.resource)),
            host.reads(copy), host.bytes_for(copy), copy.from};
    if (!job.resource) {
      if (job.reads) host.read_failed(copy, "the resource is gone");
    } else if (job.reads || job.bytes) {
      any_read |= job.reads;
      if (job.bytes) written.emplace(job.resource, copy.region.subresource);
      jobs.push_back(std::move(job));
    }
  }

  mark_splits(list, jobs, D3D12_RESOURCE_BARRIER_FLAG_END_ONLY);
  if (any_read) move_all(list, jobs, [](const Job&) { return D3D12_RESOURCE_STATE_COPY_SOURCE; });
  for (const Job& job : jobs) {
    try {
      if (!job.reads) continue;
      batch.reads.push_back(
          {*job.copy, batch.transfers->read(list, job.resource, job.copy->region)});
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
      if (job.bytes) batch.transfers->write(list, job.resource, job.copy->region, *job.bytes);
    } catch (const Error& error) {
      host.write_failed(*job.copy, error.what());
    }
  }
  move_all(list, jobs, [](const Job& job) { return job.copy->back; });
  mark_splits(list, jobs, D3D12_RESOURCE_BARRIER_FLAG_BEGIN_ONLY);
}

}  // namespace fp
