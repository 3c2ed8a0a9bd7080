#include "engine/job_site.h"

#include <chrono>

#include "base/error.h"
#include "engine/backends.h"
#include "engine/ran_on.h"
#include "engine/redo_here.h"

namespace fp {

JobSite::JobSite(Channel& channel, const WorkerSetup& setup)
    : backend(backend_named(setup.api)), runtime(setup.runtime), channel_(channel) {}

Device& JobSite::device() {
  if (!device_) device_ = backend.open(runtime);
  return *device_;
}

void JobSite::require_runtime_for(const FrameFile& file, Purpose purpose) {
  if (&backend_of(file) != &backend)
    bad_input("{} is a capture of {}; run it apart from those of {}", file.path().string(),
              file.meta("api"), backend.api());
  std::string lacks;
  for (const std::string& lack : device().lacks(file, purpose)) lacks += "\n  " + lack;
  if (!lacks.empty()) {
    runtime_failed(
        "nothing was run, since the frame needs what this runtime lacks:{}\n"
        "Captured on {}\nThis runtime is {}",
        lacks, ran_on_text(captured_on(file)), ran_on_text(device().ran_on()));
  }
  channel_.send(MessageKind::Opened, packed(std::pair(captured_on(file), device().ran_on())));
}

std::unique_ptr<Replayer> JobSite::load(const FrameFile& file, const Rules& rules) {
  redo_.reset();
  require_runtime_for(file, Purpose::Replay);
  return device().load(file, rules);
}

Redo& JobSite::redo(const std::string& file) {
  const std::pair state(file, std::filesystem::last_write_time(file));
  if (std::exchange(redone_file_, state) != state) redo_.reset();
  if (redo_) return *redo_;
  auto capture = std::make_unique<FrameFile>(file);
  require_runtime_for(*capture, Purpose::Probe);
  std::unique_ptr<Prober> prober = device().probe(*capture);
  redo_ = std::make_unique<RedoHere>(std::move(capture), std::move(prober), device().ran_on(),
                                     progress());
  return *redo_;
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
