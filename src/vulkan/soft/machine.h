// Runs Vulkan's draws, dispatches and transfers on the CPU. What it cannot run throws an Error for
// an unknown answer, which names the lack.
#pragma once

#include "redo/copies.h"
#include "redo/work.h"
#include "vulkan/interpret/action.h"
#include "vulkan/soft/shaders.h"
#include "vulkan/stored/stored_objects.h"

namespace fp::vk::soft {

// How many bytes transform feedback has come in each of its buffers.
using StreamCounters = std::array<uint32_t, cpu::kMostStreams>;

struct Machine {
  // The source and the shaders must outlive this.
  Machine(StepSource& source, Shaders& shaders, redo::Settings settings);

  // It changes the objects, and no bytes.
  void follow(const StepBody& step);

  redo::Settings settings;
  Shaders& shaders;
  StoredObjects objects;
  redo::Memory memory;
  cpu::Workers workers;
  std::optional<StreamCounters> counters;  // Empty if they are not known.
  // What the program enabled on its device.
  bool guards_buffers = false;
  bool has_unrestricted_depth = false;
};

// A draw or a dispatch, or one of those that a call stands for.
struct Command {
  DrawCounts counts;
  uint32_t index = 0;
};

void with_work(Machine& machine, const Action& action, const Command& command, redo::Wishes wishes,
               const redo::WorkUser& use);

// Whether run_transfer() has anything to do for it.
bool moves_bytes(const Action& action);
// A clear, a copy, a blit or a resolve, also of a render pass; or either end of transform feedback.
void run_transfer(Machine& machine, const Action& action, const redo::CopyTaker& take = {});

}  // namespace fp::vk::soft
