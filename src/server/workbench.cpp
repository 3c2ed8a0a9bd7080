#include "server/workbench.h"

#include "engine/backends.h"
#include "engine/replay_job.h"

namespace fp {

namespace {

bool has_driver(const std::optional<RuntimeRequest>& runtime) {
  return runtime && !is_cpu(runtime->runtime);
}

RuntimeRequest renamed(const std::optional<RuntimeRequest>& runtime, std::string_view name) {
  return {.runtime = std::string(name), .watchdog = runtime.value_or(RuntimeRequest()).watchdog};
}

}  // namespace

Workbench::Workbench(std::vector<ViewedFile> files, const std::optional<RuntimeRequest>& runtime)
    : files_(std::move(files)),
      runtime_name_(has_driver(runtime) && !runtime->runtime.empty() ? runtime->runtime : "system"),
      redoes_on_cpu_(runtime.has_value()),
      starts_allowed_(has_driver(runtime)),
      worker_(has_driver(runtime) ? *runtime : renamed(runtime, ""), worker_options()),
      cpu_(renamed(runtime, kCpuRuntime), worker_options()) {
  for (uint64_t file = 0; has_driver(runtime) && file < files_.size(); ++file)
    allowed_.insert(file);
}

WorkerOptions Workbench::worker_options() {
  return {.progress =
              [this](std::string_view what, uint64_t done, uint64_t total) {
                const std::scoped_lock lock(mutex_);
                busy_ = {{"what", what}, {"done", done}, {"total", total}};
              },
          .is_stopped = [this] { return stops_ != stops_at_turn_; }};
}

std::vector<ViewedFile> Workbench::files() const {
  const std::scoped_lock lock(mutex_);
  return files_;
}

void Workbench::require_file(uint64_t file) const {
  if (file >= files_.size())
    bad_input("there is no capture {}; they count from 0 to {}", file, files_.size() - 1);
}

std::filesystem::path Workbench::path_of(uint64_t file) const {
  const std::scoped_lock lock(mutex_);
  require_file(file);
  return files_[file].path;
}

bool Workbench::is_allowed(uint64_t file) const {
  const std::scoped_lock lock(mutex_);
  require_file(file);
  return allowed_.contains(file);
}

void Workbench::allow(uint64_t file) {
  const std::scoped_lock lock(mutex_);
  require_file(file);
  allowed_.insert(file);
}

uint64_t Workbench::index_of(const std::filesystem::path& capture) {
  const std::scoped_lock lock(mutex_);
  const uint64_t index = std::ranges::find(files_, capture, &ViewedFile::path) - files_.begin();
  if (index == files_.size()) files_.push_back({capture});
  if (starts_allowed_) allowed_.insert(index);
  return index;
}

Json Workbench::status() const {
  const std::scoped_lock lock(mutex_);
  return {
      {"runtime", runtime_name_}, {"cpu", redoes_on_cpu_}, {"allowed", allowed_}, {"busy", busy_}};
}

// A job whose client has left is not begun. One that has begun goes on, since ending it would cost
// the next its warm worker.
std::shared_ptr<void> Workbench::take_turn(const ViewRequest& request, uint64_t stops) {
  const auto turn = std::make_shared<std::unique_lock<std::timed_mutex>>(turn_, std::defer_lock);
  do {
    if (stops_ != stops || request.is_abandoned()) throw Interrupted();
  } while (!turn->try_lock_for(std::chrono::milliseconds(20)));
  stops_at_turn_ = stops;
  const std::scoped_lock lock(mutex_);
  busy_ = {{"what", "Redoing"}, {"done", 0}, {"total", 0}};
  return {nullptr, [this, turn](void*) {
            const std::scoped_lock ended(mutex_);
            busy_ = nullptr;
          }};
}

std::unique_ptr<Redo> Workbench::redo(uint64_t file, const FrameFile& opened,
                                      const ViewRequest& request) {
  return is_allowed(file) ? redo_by(worker_, opened, request)
         : redoes_on_cpu_ ? on_cpu(opened, request)
                          : nullptr;
}

std::unique_ptr<Redo> Workbench::redo_by(WarmWorker& worker, const FrameFile& opened,
                                         const ViewRequest& request) {
  return std::make_unique<RedoInWorker>(worker, opened, [this, &request, stops = stops_.load()] {
    return take_turn(request, stops);
  });
}

CheckedShaders Workbench::check_on_cpu(const FrameFile& opened, const CheckJob& job,
                                       const ViewRequest& request) {
  const std::shared_ptr<void> turn = take_turn(request, stops_);
  return cpu_.run(backend_of(opened), job);
}

std::filesystem::path Workbench::new_folder() {
  const std::scoped_lock lock(mutex_);
  if (!scratch_) scratch_.emplace();
  std::filesystem::path folder = scratch_->path() / std::to_string(++folders_);
  std::filesystem::create_directory(folder);
  return folder;
}

uint64_t Workbench::add_edited(uint64_t file, const Rules& rules,
                               const std::filesystem::path& folder, const ViewRequest& request) {
  if (!is_allowed(file))
    bad_input(
        "an edit replays the frame; allow the runtime first, or start the viewer with --runtime");
  const FrameFile original(path_of(file));
  const std::filesystem::path output = folder / text("edit-{}.frame", folder.filename().string());
  {
    const std::shared_ptr<void> turn = take_turn(request, stops_);
    worker_.run(
        backend_of(original),
        ReplayJob{.file = original.path().string(), .rules = rules, .output = output.string()});
  }
  const std::scoped_lock lock(mutex_);
  allowed_.insert(files_.size());
  files_.push_back({output});
  return files_.size() - 1;
}

}  // namespace fp
