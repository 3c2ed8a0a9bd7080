// Runs a capture on a device, one submission at a time.
#pragma once

#include <chrono>
#include <optional>

#include "base/text.h"
#include "d3d12/stored/step_source.h"
#include "model/readings.h"

namespace fp {

// Is given each checkpoint as the replay leaves it.
class ReplayObserver {
 public:
  virtual ~ReplayObserver() = default;
  virtual void found(const Copy& checkpoint, ByteView bytes) = 0;
  virtual void unread(const Copy& checkpoint, const std::string& why) = 0;
  // Captured bytes could not be put into a resource.
  virtual void unwritten(const Copy& copy, const std::string& why) = 0;
  // The bytes to go on with after a checkpoint was read, if not the replay's own.
  virtual std::optional<Bytes> replacement(const Copy& /*checkpoint*/) { return std::nullopt; }
  // The runtime could not run a call, and went on.
  virtual void left_out(const std::string& /*why*/) {}

  // Each step, before it runs.
  virtual void reached(const Step&) {}
  // Asked after each step.
  virtual bool wants_more() { return true; }

  // For timestamps: around each of the program's submissions, and around each of its calls that
  // goes on a list. Calls are numbered as a Plan does.
  virtual void starts(const steps::Submission&, ID3D12CommandQueue*, Objects&) {}
  virtual void before(ID3D12GraphicsCommandList*, uint32_t /*call*/) {}
  virtual void after(ID3D12GraphicsCommandList*, uint32_t /*call*/) {}
  virtual void finished(const steps::Submission&, ID3D12CommandQueue*) {}
};

inline std::string not_put_back(const Copy& copy, const std::string& why) {
  return not_put_back(copy.kind, copy.region.resource, why);
}

struct ReplayOptions {
  // If not, the program's lists get no copy and no split of ours, since a barrier can hide a race.
  bool checkpoints = true;
  bool breadcrumbs = false;
  std::chrono::seconds watchdog{120};
  // With neither this nor checkpoints, what a discard or an aliasing barrier left is not put back.
  bool undefined_contents = true;
  // With checkpoints, the records that the replay's own buffers hold, in place of the captured.
  bool own_records = true;
  std::set<ObjectId> overlapping;  // The textures that go into their heaps, where they fit.
};

// Runs each step as it is given. Either method throws an Error as replay() does.
class StepRunner {
 public:
  virtual ~StepRunner() = default;
  virtual void run(const Step& step) = 0;
  virtual void run(const steps::Submission& submission, std::vector<int64_t> events) = 0;
  // Releasing what a hung GPU still uses could wait for ever.
  virtual bool stalled() const = 0;
};

// Takes the timestamps of one submission at a time.
class Stopwatch {
 public:
  virtual ~Stopwatch() = default;

  // Makes room for so many. Gives the queues that have none, if this is one.
  virtual std::string start(ID3D12CommandQueue* queue, uint32_t count) = 0;
  virtual void write_next(ID3D12GraphicsCommandList* list) = 0;
  virtual uint32_t written() const = 0;
  // In nanoseconds, once the submission has finished.
  virtual std::vector<int64_t> read(ID3D12CommandQueue* queue) = 0;
};

// What a replay runs on. On the CPU, observers are given no queue and no list.
class ReplayTarget {
 public:
  virtual ~ReplayTarget() = default;

  // `source` only gives the bytes that steps name. The arguments must outlive the result.
  virtual std::shared_ptr<StepRunner> make_runner(StepSource& source, ReplayObserver& observer,
                                                  const ReplayOptions& options) const = 0;
  virtual std::unique_ptr<Stopwatch> make_stopwatch(std::chrono::seconds watchdog) const = 0;
};

class DeviceTarget : public ReplayTarget {
 public:
  explicit DeviceTarget(ID3D12Device* device) : device_(device) {}

  std::shared_ptr<StepRunner> make_runner(StepSource& source, ReplayObserver& observer,
                                          const ReplayOptions& options) const override;
  std::unique_ptr<Stopwatch> make_stopwatch(std::chrono::seconds watchdog) const override;

 private:
  ID3D12Device* device_;
};

// Runs the capture from its start. Throws an Error for a damaged file or a failed runtime.
void replay(StepSource& source, const ReplayTarget& target, ReplayObserver& observer,
            const ReplayOptions& options);

}  // namespace fp
