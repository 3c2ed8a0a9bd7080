#include "engine/job_site.h"

#include <chrono>

#include "base/error.h"
#include "engine/backends.h"
#include "engine/ran_on.h"

namespace fp {

JobSite::JobSite(Channel& channel, const WorkerSetup& setup)
    : backend(backend_named(setup.api)), runtime(setup.runtime), channel_(channel) {}

Device& JobSite::device() {
  if (!device_) device_ = backend.open(runtime);
  return *device_;
}

std::unique_ptr<Replayer> JobSite::load(const FrameFile& file, const Rules& rules) {
  if (&backend_of(file) != &backend)
    bad_input("{} is a capture of {}; run it apart from those of {}", file.path().string(),
              file.meta("api"), backend.api());
  std::string lacks;
  for (const std::string& lack : device().lacks(file)) lacks += "\n  " + lack;
  if (!lacks.empty()) {
    runtime_failed(
        "nothing was run, since the frame needs what this runtime lacks:{}\n"
        "Captured on {}\nThis runtime is {}",
        lacks, ran_on_text(captured_on(file)), ran_on_text(device().ran_on()));
  }
  channel_.send(MessageKind::Opened, packed(std::pair(captured_on(file), device().ran_on())));
  return device().load(file, rules);
}

Progress JobSite::progress() {
  using Clock = std::chrono::steady_clock;
  return [this, next = Clock::time_point()](std::string_view what, uint64_t done,
                                            uint64_t total) mutable {
    if (Clock::now() < next) return;
    next = Clock::now() + std::chrono::milliseconds(100);
    channel_.send(MessageKind::Progress, packed(std::tuple(std::string(what), done, total)));
  };
}

}  // namespace fp
