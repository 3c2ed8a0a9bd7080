#include "d3d12/record/software_queues.h"

#include <algorithm>

namespace fp::record {
namespace {

using Kind = QueueWork::Kind;

// Behind a wait that is never met, passed work would pile up for ever.
constexpr size_t kLongestLine = 4096;

bool can_run(const QueueWork& work) {
  if (work.kind != Kind::Wait || work.met) return true;
  if (work.fence->as<Fence>()->promised >= work.value) return true;
  // Another process or API may signal it.
  const Hold fence(work.fence);
  return !fence || fence->real_as<ID3D12Fence>()->GetCompletedValue() >= work.value;
}

}  // namespace

HRESULT SoftwareQueues::add(const ObjectPtr& queue, QueueWork work, bool may_hold) {
  advance();
  HRESULT result = S_OK;
  if (!lines_.contains(queue->id) && can_run(work)) {
    result = worker_.run(queue, work, false);
    if (SUCCEEDED(result) && work.kind == Kind::Signal) promise(*work.fence, work.value);
  } else {
    if (may_hold) {
      work.holds.emplace_back(queue);
      work.holds.emplace_back(work.fence);
      work.held_since = std::chrono::steady_clock::now();
    } else {
      result = worker_.run_early(queue, work);
      if (FAILED(result)) return result;
      work.passed = queue->as<Queue>()->blocked = true;
    }
    lines_.try_emplace(queue->id, queue).first->second.work.push_back(std::move(work));
  }
  advance();
  return result;
}

void SoftwareQueues::promise(Object& fence, uint64_t value) {
  fence.as<Fence>()->promised = value;
  for (auto& [id, line] : lines_) {
    for (QueueWork& work : line.work) {
      work.met |= work.kind == Kind::Wait && work.fence.get() == &fence && work.value <= value;
    }
  }
}

void SoftwareQueues::advance() {
  // One step for each queue in turn, so that every wait sees every value of a fence.
  for (bool moved = !lines_.empty(); moved;) {
    moved = false;
    for (auto& [id, line] : lines_) moved |= advance_once(line);
    std::erase_if(lines_, [](const auto& entry) { return entry.second.work.empty(); });
  }
}

bool SoftwareQueues::advance_once(Line& line) {
  const bool gives_up = line.work.front().passed && line.work.size() > kLongestLine;
  if (!can_run(line.work.front()) && !gives_up) return false;
  const QueueWork work = std::move(line.work.front());
  line.work.pop_front();
  if (work.passed) {
    line.queue->as<Queue>()->blocked = !line.work.empty() && line.work.front().passed;
    worker_.catch_up(line.queue, work);
  } else {
    run_held(line.queue, work);
  }
  if (work.kind == Kind::Signal) promise(*work.fence, work.value);
  return true;
}

void SoftwareQueues::run_held(const ObjectPtr& queue, const QueueWork& work) {
  // The fence went back while the wait was held. The runtime would wait for ever.
  if (work.met && work.fence->as<Fence>()->promised < work.value) return;
  worker_.run(queue, work, true);
}

void SoftwareQueues::release(const ObjectPtr& queue) {
  const auto line = lines_.find(queue->id);
  if (line == lines_.end()) return;
  queue->as<Queue>()->blocked = true;
  // Waits and signals stay, since they tell when the queue moves again.
  std::deque<QueueWork> fences;
  for (QueueWork& work : line->second.work) {
    work.passed ? worker_.catch_up(queue, work) : run_held(queue, work);
    if (work.fence) fences.push_back({work.kind, {}, work.fence, work.value, {}, true, work.met});
  }
  line->second.work = std::move(fences);
}

std::vector<ObjectPtr> SoftwareQueues::holding(std::chrono::steady_clock::time_point time) const {
  std::vector<ObjectPtr> queues;
  for (const auto& [id, line] : lines_) {
    const auto held = std::ranges::find(line.work, false, &QueueWork::passed);
    if (held != line.work.end() && held->held_since < time) queues.push_back(line.queue);
  }
  return queues;
}

}  // namespace fp::record
