#include "d3d12/record/software_queues.h"

#include <algorithm>
#include <utility>

namespace fp::record {
namespace {

using Kind = QueueWork::Kind;

// Behind a wait that is never met, passed work would pile up for ever.
constexpr size_t kLongestLine = 4096;

bool is_promised(const QueueWork& wait) { return wait.fence->as<Fence>()->promised >= wait.value; }

// Another process or API may signal the fence.
bool is_reached(const QueueWork& wait) {
  const Hold fence(wait.fence);
  return !fence || fence->real_as<ID3D12Fence>()->GetCompletedValue() >= wait.value;
}

bool can_run(const QueueWork& work) {
  return work.kind != Kind::Wait || is_promised(work) || is_reached(work);
}

// A wait that was met once stays met, though the fence may go back before its turn.
void look_at_fence(QueueWork& work) {
  if (work.kind != Kind::Wait || work.spent) return;
  work.spent = is_reached(work);
  work.met |= work.spent || is_promised(work);
}

bool is_met_by(const QueueWork& work, const Object& fence, uint64_t value) {
  return work.kind == Kind::Wait && work.fence.get() == &fence && work.value <= value;
}

}  // namespace

HRESULT SoftwareQueues::add(const ObjectPtr& queue, QueueWork work, bool may_hold) {
  advance();
  HRESULT result = S_OK;
  if (!lines_.contains(queue->id) && can_run(work)) {
    if (work.kind == Kind::Signal) start_waits_for(work);
    result = worker_.run(queue, work, false);
    if (SUCCEEDED(result) && work.kind == Kind::Signal) promise(*work.fence, work.value, false);
  } else {
    if (may_hold && !worker_.prepare_to_hold(queue, work)) {
      release(queue);
      may_hold = false;
    }
    if (may_hold) {
      work.holds.emplace_back(queue);
      work.holds.emplace_back(work.fence);
      work.held_since = std::chrono::steady_clock::now();
    } else {
      result = worker_.run_early(queue, work);
      if (FAILED(result)) return result;
      work.passed = queue->as<Queue>()->blocked = true;
    }
    look_at_fence(work);
    lines_.try_emplace(queue->id, queue).first->second.work.push_back(std::move(work));
  }
  advance();
  return result;
}

void SoftwareQueues::signalled(Object& fence, uint64_t value) {
  promise(fence, value, true);
  advance();
}

void SoftwareQueues::promise(Object& fence, uint64_t value, bool reached) {
  fence.as<Fence>()->promised = value;
  for (auto& [id, line] : lines_) {
    for (QueueWork& work : line.work) {
      if (!is_met_by(work, fence, value)) continue;
      work.met = true;
      work.spent |= reached;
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
  QueueWork& next = line.work.front();
  look_at_fence(next);
  const bool gives_up = next.passed && line.work.size() > kLongestLine;
  if (next.kind == Kind::Wait && !next.met && !gives_up) return false;
  const QueueWork work = std::move(next);
  line.work.pop_front();
  if (work.passed) {
    line.queue->as<Queue>()->blocked = !line.work.empty() && line.work.front().passed;
    worker_.catch_up(line.queue, work);
  } else {
    if (work.kind == Kind::Signal) start_waits_for(work);
    run_held(line.queue, work);
  }
  if (work.kind == Kind::Signal) promise(*work.fence, work.value, false);
  return true;
}

// After the signal, another queue could take the value back before the runtime has the wait.
void SoftwareQueues::start_waits_for(const QueueWork& signal) {
  for (auto& [id, line] : lines_) {
    for (QueueWork& work : line.work) {
      if (work.passed || !is_met_by(work, *signal.fence, signal.value)) break;
      if (!std::exchange(work.spent, true)) worker_.start_wait(line.queue, work);
    }
  }
}

void SoftwareQueues::run_held(const ObjectPtr& queue, const QueueWork& work) {
  // The fence went back while the wait was held. The runtime would wait for ever.
  if (work.met && !work.spent && !is_promised(work)) return;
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
