// Runs Direct3D's draws, dispatches and transfers on the CPU. What it cannot run throws an Error
// for an unknown answer, which names the lack.
#pragma once

#include "d3d12/soft/pipelines.h"
#include "d3d12/soft/root_bindings.h"

namespace fp::soft {

struct Settings {
  uint32_t wave_size = 0;
  uint32_t filter_bits = 0;
  std::chrono::seconds time_limit{};  // For one call.
};

// With the capture's size of wave, or else the most common.
Settings settings_for(const FrameFile& file, std::chrono::seconds time_limit);

struct Machine {
  Machine(StepSource& source, Pipelines::Calls calls, Memory::HeapSizes heaps, Settings settings)
      : settings(settings), memory(std::move(heaps)), pipelines(source, std::move(calls)) {}

  Settings settings;
  Memory memory;
  Pipelines pipelines;
  cpu::Workers workers;
  KnownViews views;  // To be cleared when descriptors change, or memory goes.
};

// A draw or a dispatch that is ready to run, and can be changed first.
class Work {
 public:
  struct Wishes {
    bool listed = false;
    // Only a few of its pixels or threads will run, so texels are fetched as they are needed.
    bool in_part = false;
  };

  // The action has its counts. The arguments must outlive this.
  Work(Machine& machine, const Action& action, std::span<const Descriptor> targets, Wishes wishes);
  Work(const Work&) = delete;

  void run();

  const SoftPipeline& pipeline;
  const bool is_draw;
  cpu::Call call;
  cpu::Draw draw;
  Range groups{0, UINT64_MAX};  // Those of a dispatch that run.

 private:
  void add_geometry(const Action& action);
  void add_state(const ListState& state);
  void add_targets(std::span<const Descriptor> targets, bool lazily);

  Machine& machine_;
  Views views_;
  RootBindings bindings_;
  std::list<cpu::View> targets_;
};

// Is shown each run of bytes that a copy or a resolve reads, with the place of its first.
using CopyTaker = std::function<void(ByteView to, const ResourceInfo& source, const Place& from)>;

// A clear, a copy or a resolve.
void run_transfer(const Action& action, Memory& memory, const CopyTaker& take = {});

}  // namespace fp::soft
