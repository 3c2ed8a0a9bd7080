// Runs a capture's steps: on a device, or on the CPU.
#pragma once

#include <chrono>

#include "model/readings.h"
#include "vulkan/interpret/objects.h"
#include "vulkan/stored/step_source.h"

namespace fp::vk {

struct ReplayOptions {
  // If not, the program's calls get no copy and no barrier of ours but for contents, since a
  // barrier can hide a race.
  bool checkpoints = true;
  bool breadcrumbs = false;
  std::chrono::seconds watchdog{120};
};

// All of a step's copies have come before the next step is asked for.
class ReplayObserver {
 public:
  virtual ~ReplayObserver() = default;

  virtual void reached(const Step& /*step*/) {}
  // These two are of checkpoints.
  virtual void found(const Copy& /*copy*/, ByteView /*bytes*/) {}
  virtual void unread(const Copy& /*copy*/, const std::string& /*why*/) {}
  // Bytes for the replay to go on with, once the checkpoint is read.
  virtual std::optional<Bytes> replacement(const Copy& /*copy*/) { return std::nullopt; }
  virtual void unwritten(const Copy& copy, const std::string& why) = 0;
  // A call could not be run.
  virtual void left_out(const std::string& /*why*/) {}
  virtual bool wants_more() { return true; }

  // Where to take the time in a submission, ascending. With any, its contents are put back before
  // the first, and what a discard leaves is not.
  virtual std::vector<CopyPlace> timed_places(const Step& /*step*/, Objects& /*objects*/) {
    return {};
  }
  // Each in nanoseconds after the first. Empty if the queue cannot tell.
  virtual void timed(std::span<const int64_t> /*times*/) {}
};

class ReplayTarget {
 public:
  virtual ~ReplayTarget() = default;

  // From the source's first step. Throws an Error if the device fails or hangs.
  virtual void replay(StepSource& source, ReplayObserver& observer,
                      const ReplayOptions& options) = 0;
};

}  // namespace fp::vk
