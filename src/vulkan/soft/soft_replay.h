// Replays a capture's steps on the CPU.
#pragma once

#include "redo/inspector.h"
#include "vulkan/replay/replay.h"
#include "vulkan/soft/shaders.h"

namespace fp::vk::soft {

// A call that the CPU cannot run is left out. What it writes is then unknown until the live run's
// bytes replace it, and so is all that is made from that.
class SoftTarget : public ReplayTarget {
 public:
  explicit SoftTarget(redo::Settings settings, redo::Inspector* inspector = nullptr)
      : settings_(settings), inspector_(inspector) {}

  void replay(StepSource& source, ReplayObserver& observer, const ReplayOptions& options) override;

 private:
  redo::Settings settings_;
  redo::Inspector* inspector_;
  Shaders shaders_;
};

// Runs each call from the live run's bytes, and watches those of `chosen`, which ascends, for
// faults.
CheckedShaders check_shaders(const FrameFile& file, std::span<const int64_t> chosen,
                             redo::Settings settings, const Progress& progress);

}  // namespace fp::vk::soft
