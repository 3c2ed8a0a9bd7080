#include "cpu/groups.h"

#include <algorithm>

#include "base/error.h"

namespace fp::cpu {
namespace {

uint32_t threads_in(const ir::Module& module) {
  constexpr uint32_t kMostThreads = 1024;
  if (std::ranges::max(module.group) > kMostThreads || cells_in(module.group) - 1 >= kMostThreads)
    unknowable("a group has no threads, or more than {}", kMostThreads);
  return cells_in(module.group);
}

void name_thread(Wave& wave, const Call& call, uint32_t lane, Grid group, Grid thread) {
  using enum ir::System;
  const Grid size = wave.module().group;
  wave.system(IndexInGroup)[lane] = (thread[2] * size[1] + thread[1]) * size[0] + thread[0];
  for (uint32_t axis = 0; axis < size.size(); ++axis) {
    group[axis] += call.first_group[axis];
    wave.system(Group + axis)[lane] = group[axis];
    wave.system(ThreadInGroup + axis)[lane] = thread[axis];
    wave.system(Thread + axis)[lane] = group[axis] * size[axis] + thread[axis];
  }
}

// Derivatives need each four lanes to be a square of threads.
Grid thread_in_lane(const Shader& shader, uint32_t lane) {
  const Grid size = shader.module.group;
  if (!shader.uses_quads || size[0] % 2 != 0 || size[1] % 2 != 0) return cell_at(size, lane);
  const Grid quad = cell_at({size[0] / 2, size[1] / 2, size[2]}, lane / 4);
  return {quad[0] * 2 + lane % 2, quad[1] * 2 + lane / 2 % 2, quad[2]};
}

// Threads that share nothing fill each wave, whatever their groups.
void run_loose_threads(const Shader& shader, const Call& call, Grid groups, Range threads,
                       Desk& desk) {
  Wave& wave = desk.wave(Stage::Compute);
  wave.load(shader, 0, call);
  const Grid size = shader.module.group;
  uint64_t index = threads.first / cells_in(size);
  Grid group = cell_at(groups, index), thread{};
  for (uint64_t first = threads.first; first < threads.end; first += kLanes) {
    const Mask lanes = first_lanes(threads.end - first);
    for (const uint32_t lane : Lanes{lanes}) {
      name_thread(wave, call, lane, group, thread);
      uint32_t axis = 0;
      while (axis < size.size() && ++thread[axis] == size[axis]) thread[axis++] = 0;
      if (axis == size.size()) group = cell_at(groups, ++index);
    }
    wave.run_all(lanes);
  }
}

}  // namespace

void run_group(const Shader& shader, const Call& call, Grid group, Desk& desk,
               const std::function<void(Wave&)>& prepare) {
  const uint32_t threads = threads_in(shader.module);
  Bytes memory(shader.bytes_in(ir::Space::Group));
  if (call.watcher) call.watcher->group_began();
  std::vector<Wave*> running;
  for (uint32_t first = 0; first < threads; first += kLanes) {
    Wave& wave = *running.emplace_back(&desk.wave(shader.module.stage, running.size()));
    wave.load(shader, 0, call);
    wave.group_memory = memory;
    const Mask lanes = first_lanes(threads - first);
    for (const uint32_t lane : Lanes{lanes})
      name_thread(wave, call, lane, group, thread_in_lane(shader, first + lane));
    prepare(wave);
    wave.start(lanes);
  }
  for (std::vector<Wave*> waiting; !running.empty();) {
    std::erase_if(running, [&](Wave* wave) {
      const Wave::Stop stop = wave->run();
      if (stop == Wave::Stop::AtBarrier) waiting.push_back(wave);
      return stop != Wave::Stop::Yielded;
    });
    if (!running.empty() || waiting.empty()) continue;
    if (call.watcher) call.watcher->group_met();
    running.swap(waiting);
  }
}

void check_grid(Grid groups) {
  constexpr double kMostGroups = 0x1p48;
  if (static_cast<double>(groups[0]) * groups[1] * groups[2] > kMostGroups)
    unknowable("it has more groups than any runtime allows");
}

void dispatch(const Shader& shader, const Call& call, Grid groups, Workers& workers, Range some) {
  check_grid(groups);
  some.end = std::min(some.end, cells_in(groups));
  if (some.empty()) return;
  const uint64_t threads = threads_in(shader.module);
  const uint64_t in_job = std::max<uint64_t>(4 * kLanes / threads, 1);
  workers.run(align_up(some.end - some.first, in_job) / in_job, call.may_share_out(&shader),
              [&](Desk& desk, uint64_t job) {
                call.check_time();
                const Range own{some.first + job * in_job,
                                std::min(some.first + (job + 1) * in_job, some.end)};
                if (!call.watcher && !shader.threads_meet)
                  return run_loose_threads(shader, call, groups,
                                           {own.first * threads, own.end * threads}, desk);
                for (uint64_t index = own.first; index < own.end; ++index)
                  run_group(shader, call, cell_at(groups, index), desk, [](Wave&) {});
              });
}

}  // namespace fp::cpu
