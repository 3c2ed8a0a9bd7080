// The process in which a runtime is loaded, as its client sees it. It takes one job after another.
// A job is a struct with FP_FIELDS, a `kName`, and a `run(JobSite&)` that worker_main.cpp lists.
#pragma once

#include "engine/failure.h"
#include "engine/job_site.h"
#include "launch/child.h"
#include "launch/process.h"
#include "launch/scratch_folder.h"

namespace fp {

using TimeLimit = std::optional<std::chrono::seconds>;

struct WorkerOptions {
  bool quiet = false;    // What the runtime prints is dropped. Otherwise it goes to standard error.
  TimeLimit time_limit;  // For all of its jobs together.
  Progress progress;
  int interrupts_to_ignore = 0;      // As Interrupts counts them.
  std::function<bool()> is_stopped;  // Is asked all the time, and acts as an interrupt does.
};

class Worker {
 public:
  using PartTaker = std::function<void(ByteView)>;

  // Starts whichever build can load the runtime.
  Worker(const Backend& backend, const RuntimeRequest& runtime, WorkerOptions options = {});
  Worker(const Worker&) = delete;
  ~Worker();

  // Throws the job's Error, or one that says how the worker ended, or Interrupted.
  template <class Job>
  auto run(const Job& job, const PartTaker& take_part = {}) {
    using Result = decltype(job.run(std::declval<JobSite&>()));
    return unpacked<Result>(
        exchange(packed(std::pair(std::string(Job::kName), packed(job))), take_part));
  }

  // Empty until a job has a device for its capture.
  const RanOn& replayed_on() const { return runs_.second; }
  bool timed_out() const { return timed_out_; }
  // False once a job was stopped, or its runtime has failed.
  bool takes_jobs() const { return !busy_ && !runtime_failed_; }

 private:
  Bytes exchange(ByteView job, const PartTaker& take_part);
  Message next_message();
  [[noreturn]] void fail(Failure failure) const;
  Failure why_it_ended(int exit_code) const;

  WorkerOptions options_;
  Interrupts interrupts_;
  ScratchFolder folder_;
  Channel channel_{folder_.path(), Channel::End::Client};
  std::optional<Child> child_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::pair<RanOn, RanOn> runs_;  // The capture's, and this one's.
  bool through_wine_ = false;
  bool started_ = false;
  bool busy_ = false;
  bool timed_out_ = false;
  bool runtime_failed_ = false;
};

// The other end. Empty unless the command line is a worker's, which then takes jobs until it is
// ended.
std::optional<ExitCode> run_if_worker(const std::vector<std::string>& words);

}  // namespace fp
