// The life of a worker process.

#include "base/version.h"
#include "engine/cut_job.h"
#include "engine/readings.h"
#include "engine/redo_jobs.h"
#include "engine/replay_job.h"
#include "engine/runtime_jobs.h"
#include "engine/time_job.h"
#include "engine/verify.h"
#include "launch/runtime_guard.h"

namespace fp {
namespace {

// A short --watchdog is meant for the GPU. Compiling one pipeline can take seconds.
constexpr uint32_t kLeastSecondsForCall = 10;

template <class... Job>
Bytes run_one_of(ByteView message, JobSite& site) {
  const auto [name, job] = unpacked<std::pair<std::string, Bytes>>(message);
  Bytes result;
  const bool known =
      ((name == Job::kName && (result = packed(unpacked<Job>(job).run(site)), true)) || ...);
  if (!known) runtime_failed("the worker has no job named {}", name);
  return result;
}

Message await_message(Channel& channel) {
  for (;; std::this_thread::sleep_for(std::chrono::milliseconds(1))) {
    if (std::optional<Message> message = channel.receive()) return std::move(*message);
  }
}

void take_jobs(Channel& channel, const std::filesystem::path& folder) {
  const auto [version, rest] = unpacked<std::pair<std::string, Bytes>>(await_message(channel).body);
  if (version != tool_version())
    runtime_failed("the two halves of Frameproof have the versions {} and {}; install it again",
                   version, tool_version());
  JobSite site(channel, unpacked<WorkerSetup>(rest));
  guard_process(std::chrono::seconds(std::max(site.runtime.watchdog, kLeastSecondsForCall)),
                folder / kCrashReport);
  channel.send(MessageKind::Started);
  for (Message job; (job = await_message(channel)).kind == MessageKind::Job;) {
    try {
      channel.send(MessageKind::Result,
                   run_one_of<AdaptersJob, BytesJob, CauseJob, CheckJob, CutJob, FollowJob,
                              JudgeJob, OpenJob, OverlayJob, ReadJob, ReplayJob, TimeJob, TraceJob,
                              VerifyJob, VerticesJob>(job.body, site));
    } catch (const std::exception&) {
      const Failure failure = current_failure();
      channel.send(MessageKind::Failed, packed(failure));
      // Releasing a device that has hung may never return.
      if (failure.code == ExitCode::RuntimeFailed) end_at_once(failure.code);
    }
  }
}

}  // namespace

std::optional<ExitCode> run_if_worker(const std::vector<std::string>& words) {
  if (words.size() != 1 || !words[0].starts_with(kWorkerOption)) return std::nullopt;
  const std::filesystem::path folder = words[0].substr(kWorkerOption.size());
  Channel channel(folder, Channel::End::Worker);
  try {
    take_jobs(channel, folder);
    return ExitCode::Fine;
  } catch (const Error& error) {
    channel.send(MessageKind::Failed, packed(current_failure()));
    return error.code();
  }
}

}  // namespace fp
