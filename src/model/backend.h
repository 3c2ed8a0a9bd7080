// All that the engine asks of the code for one graphics API. Any of it may throw an Error.
#pragma once

#include <chrono>
#include "model/check_filter.h"
#include "model/probing.h"
#include "model/readings.h"
#include "model/rules.h"
#include "model/sealing.h"
#include "model/survey.h"
#include "model/thread_order.h"
#include "model/timing.h"

namespace fp {

class FrameFile;
class FrameWriter;

struct ReplayRequest {
  uint64_t runs = 1;  // 0 stands for no end.
  // If set, the replay is written there as a spool, with the checkpoints that it leaves.
  std::optional<std::filesystem::path> spool;
  Progress progress;
};

// A capture with its rules applied, on a device.
class Replayer {
 public:
  virtual ~Replayer() = default;

  // Runs the frame with the fewest changes. Gives what went wrong that did not stop it.
  virtual std::set<std::string> replay(const ReplayRequest& request) = 0;
  virtual void read(const ReadingRequest& request, ReadingSink& sink) = 0;
  // `kind_of_run` is asked about each run as it goes.
  virtual FrameTimes time(uint64_t runs,
                          const std::function<TimedRun(uint64_t run)>& kind_of_run) = 0;
  // Surveys the frame, and writes what `choose` keeps of it. Without `may_run` the chosen calls are
  // never run, and get no checkpoint that the live run lacks.
  virtual CutSummary cut(const CutRequest& request, bool may_run, Choice (*choose)(const Survey&),
                         const LiveBytes& live, const std::filesystem::path& spool) = 0;

  // Whether an event that a rule changed can write the checkpoint. Known once it is read.
  virtual bool is_edited(uint64_t checkpoint) const = 0;
  virtual EditResults edits() const = 0;
};

// A Prober runs each indirect command as a call of its own, and so needs less of a runtime.
enum class Purpose : uint8_t { Replay, Probe };

class Device {
 public:
  virtual ~Device() = default;

  virtual RanOn ran_on() const = 0;
  // What the capture needs and this lacks, found without running any of it.
  virtual std::set<std::string> lacks(const FrameFile& file, Purpose purpose) = 0;
  virtual std::unique_ptr<Replayer> load(const FrameFile& file, const Rules& rules) = 0;
  virtual std::unique_ptr<Prober> probe(const FrameFile& file) = 0;
};

class Backend {
 public:
  virtual ~Backend() = default;

  // As `meta.api` has it.
  virtual std::string_view api() const = 0;

  virtual SealSummary seal(const SealRequest& request) const = 0;
  // A TableDeriver.
  virtual void derive_tables(const FrameFile& file, FrameWriter& tables) const = 0;
  virtual ir::Listing list(ByteView shader) const = 0;
  virtual CheckedCalls check_calls(const FrameFile& file, const CheckFilter& filter,
                                   Findings& findings) const = 0;
  // Only the `chosen` events are watched. It runs a capture's shaders, so only a worker calls it.
  virtual CheckedShaders check_shaders(const FrameFile& file, std::span<const int64_t> chosen,
                                       std::chrono::seconds time_limit,
                                       const Progress& progress) const = 0;
  virtual Coverage coverage(const FrameFile& file) const = 0;
  // Empty if the order of threads reaches nothing.
  virtual std::optional<PipelineOrder> pipeline_order(const FrameFile& file,
                                                      int64_t pipeline) const = 0;
  // Refuses all that can be known to fail with no runtime. With no file, it only reads the rules.
  virtual void check_rules(const FrameFile* file, const Rules& rules) const = 0;

  // Whether the name can only mean a runtime of this API. The default back end is never asked.
  virtual bool is_own_runtime(const std::string& /*runtime*/) const { return false; }
  // Refuses a name that is no runtime's.
  virtual RuntimeHost host_for(const std::string& runtime) const = 0;
  // These two load the runtime, so only a worker calls them.
  virtual std::vector<Adapter> adapters(const std::string& runtime) const = 0;
  virtual std::unique_ptr<Device> open(const RuntimeRequest& request) const = 0;
};

}  // namespace fp
