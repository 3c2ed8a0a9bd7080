// Runs Direct3D's draws, dispatches and transfers on the CPU. What it cannot run throws an Error
// for an unknown answer, which names the lack.
#pragma once

#include "d3d12/soft/pipelines.h"
#include "d3d12/soft/root_bindings.h"
#include "redo/copies.h"
#include "redo/work.h"

namespace fp::soft {

struct Machine {
  Machine(StepSource& source, Pipelines::Calls calls, redo::Memory::Describer describer,
          redo::Settings settings)
      : settings(settings), memory(std::move(describer)), pipelines(source, std::move(calls)) {}

  redo::Settings settings;
  redo::Memory memory;
  Pipelines pipelines;
  cpu::Workers workers;
  KnownViews views;  // To be cleared when descriptors change, or memory goes.
};

class Work : public redo::Work {
 public:
  // The action has its counts. The arguments must outlive this.
  Work(Machine& machine, const Action& action, std::span<const Descriptor> targets,
       redo::Wishes wishes);

 private:
  const SoftPipeline& whole_pipeline() const { return static_cast<const SoftPipeline&>(pipeline); }
  void add_geometry(const Action& action);
  void add_state(const ListState& state);
  void add_targets(std::span<const Descriptor> targets, bool lazily);

  Views views_;
  RootBindings bindings_;
  std::list<cpu::View> targets_;
};

// A clear, a copy or a resolve.
void run_transfer(const Action& action, redo::Memory& memory, const redo::CopyTaker& take = {});

}  // namespace fp::soft
