// A draw or a dispatch that is ready to run on the CPU, and can be changed first.
#pragma once

#include "cpu/draw.h"
#include "model/action.h"

namespace fp {
class FrameFile;
}

namespace fp::redo {

struct Settings {
  uint32_t wave_size = 0;
  uint32_t filter_bits = 0;
  std::chrono::seconds time_limit{};  // For one call.
};

// With the capture's size of wave, or else the most common.
Settings settings_for(const FrameFile& file, std::chrono::seconds time_limit);

struct Wishes {
  bool listed = false;
  // Only a few of its pixels or threads will run, so texels are fetched as they are needed.
  bool in_part = false;
};

// Its back end adds the bindings, the buffers, the state and the targets.
class Work {
 public:
  // The pipeline and the workers must outlive this.
  Work(const cpu::Pipeline& pipeline, ActionKind kind, const DrawCounts& counts,
       const Settings& settings, cpu::Workers& workers, Wishes wishes);
  Work(const Work&) = delete;

  // What it cannot run throws an Error for an unknown answer, which names the lack.
  void run();

  const cpu::Pipeline& pipeline;
  const bool is_draw;
  const std::optional<Stage> lazy_stage;  // Whose texels are fetched as they are needed.
  cpu::Call call;
  cpu::Draw draw;
  Range groups{0, UINT64_MAX};  // Those of a dispatch that run.
  cpu::Workers& workers;
};

using WorkUser = std::function<void(Work&)>;

}  // namespace fp::redo
