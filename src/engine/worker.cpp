#include "engine/worker.h"

#include "base/files.h"
#include "base/version.h"
#include "engine/ran_on.h"
#include "launch/twin.h"

namespace fp {
namespace {

// A driver may write its cache of shaders as the process ends.
constexpr std::chrono::seconds kTimeForWorkerToEnd{10};
constexpr std::chrono::milliseconds kReplyPeriod{2};

}  // namespace

Worker::Worker(const Backend& backend, const RuntimeRequest& runtime, WorkerOptions options)
    : options_(std::move(options)) {
  RuntimeHost host = backend.host_for(runtime.runtime);
  through_wine_ = kThroughWine && host.is_windows;
  std::vector command{own_executable().string(),
                      text("{}{}", kWorkerOption, folder_.path().string())};
  if (through_wine_) {
    // Wine reads Linux paths too, so a job names each file as it was typed.
    command[0] = windows_half_file("frameproof.exe").string();
    command = windows_command(std::move(command));
    host.environment.merge(twin_environment());
  }
  channel_.send(MessageKind::Setup,
                packed(std::pair(std::string(tool_version()),
                                 packed(WorkerSetup{std::string(backend.api()), runtime}))));
  child_.emplace(command, host.environment,
                 options_.quiet ? std::optional(folder_.path() / "log") : std::nullopt);
}

Worker::~Worker() {
  if (busy_) return;
  try {
    channel_.send(MessageKind::End);
    child_->wait(kTimeForWorkerToEnd);
  } catch (const Error&) {
    child_.reset();
  }
}

Bytes Worker::exchange(ByteView job, const PartTaker& take_part) {
  channel_.send(MessageKind::Job, job);
  busy_ = true;
  for (;;) {
    auto [kind, body] = next_message();
    started_ = true;
    if (kind == MessageKind::Opened) runs_ = unpacked<decltype(runs_)>(body);
    if (kind == MessageKind::Part) take_part(body);
    if (kind == MessageKind::Progress && options_.progress)
      std::apply(options_.progress, unpacked<std::tuple<std::string, uint64_t, uint64_t>>(body));
    busy_ = kind != MessageKind::Result && kind != MessageKind::Failed;
    if (kind == MessageKind::Failed) {
      auto failure = unpacked<Failure>(body);
      runtime_failed_ = failure.code == ExitCode::RuntimeFailed;
      fail(std::move(failure));
    }
    if (!busy_) return std::move(body);
  }
}

Message Worker::next_message() {
  for (std::optional<int> exit_code;; exit_code = child_->wait(kReplyPeriod)) {
    if (interrupts_.count() > options_.interrupts_to_ignore ||
        (options_.is_stopped && options_.is_stopped()))
      throw Interrupted();
    timed_out_ =
        options_.time_limit && std::chrono::steady_clock::now() - start_ >= options_.time_limit;
    if (timed_out_)
      fail({ExitCode::RuntimeFailed,
            text("it was stopped at the time limit of {} s", options_.time_limit->count())});
    if (std::optional<Message> message = channel_.receive()) return std::move(*message);
    if (exit_code) fail(why_it_ended(*exit_code));
  }
}

void Worker::fail(Failure failure) const {
  if (failure.code == ExitCode::RuntimeFailed && !replayed_on().runtime.empty())
    failure.message += "\n" + runs_text(runs_.first, runs_.second);
  throw Error(failure.code, failure.message);
}

Failure Worker::why_it_ended(int exit_code) const {
  std::string why = started_ ? read_file(folder_.path() / kCrashReport) : "";
  if (why.empty())
    why = text("the replay's process ended with code {}, before the replay did", exit_code);
  if (!started_ && through_wine_) {
    why +=
        ". frameproof.exe did not run under Wine; check that WINEPREFIX is a 64-bit prefix with "
        "its drive Z:, "
        "and that `wine cmd /c ver` works";
  }
  return {ExitCode::RuntimeFailed, why};
}

}  // namespace fp
