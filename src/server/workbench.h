// What the viewer's requests share: the captures, and the workers that redo their work.
#pragma once

#include <atomic>
#include <mutex>
#include "engine/runtime_jobs.h"
#include "engine/warm_worker.h"
#include "server/server.h"
#include "server/viewed_files.h"

namespace fp {

// Any thread may call it.
class Workbench {
 public:
  // Unless `runtime` has a driver, no capture reaches one until allow() says so, and then the
  // system's. With no `runtime`, the CPU too redoes nothing for the questions that a driver can
  // answer.
  Workbench(std::vector<ViewedFile> files, const std::optional<RuntimeRequest>& runtime);

  std::vector<ViewedFile> files() const;
  // These throw an Error for an index that is no file's.
  std::filesystem::path path_of(uint64_t file) const;
  bool is_allowed(uint64_t file) const;
  void allow(uint64_t file);
  // Adds it unless it is there. It may reach a driver only if the first files could.
  uint64_t index_of(const std::filesystem::path& capture);

  // On the driver if that file is allowed, or else on the CPU, or else null. The results of these
  // must not outlive their arguments.
  std::unique_ptr<Redo> redo(uint64_t file, const FrameFile& opened, const ViewRequest& request);
  std::unique_ptr<Redo> on_cpu(const FrameFile& opened, const ViewRequest& request) {
    return redo_by(cpu_, opened, request);
  }

  CheckedShaders check_on_cpu(const FrameFile& opened, const CheckJob& job,
                              const ViewRequest& request);

  // A new folder, which goes when the viewer ends.
  std::filesystem::path new_folder();
  // Replays the file with the rules into `folder`, and gives the index of the result.
  uint64_t add_edited(uint64_t file, const Rules& rules, const std::filesystem::path& folder,
                      const ViewRequest& request);

  // {"runtime": "system", "cpu": true, "allowed": [0], "busy": {"what": "Redoing", "done": 1,
  // "total": 4}}
  Json status() const;
  // Ends the job that runs, and those that wait.
  void stop() { ++stops_; }

 private:
  std::shared_ptr<void> take_turn(const ViewRequest& request, uint64_t stops);
  std::unique_ptr<Redo> redo_by(WarmWorker& worker, const FrameFile& opened,
                                const ViewRequest& request);
  WorkerOptions worker_options();
  void require_file(uint64_t file) const;

  mutable std::mutex mutex_;
  std::vector<ViewedFile> files_;
  std::set<uint64_t> allowed_;
  Json busy_;
  std::optional<ScratchFolder> scratch_;
  uint64_t folders_ = 0;

  std::string runtime_name_;
  std::atomic<uint64_t> stops_ = 0;
  std::timed_mutex turn_;
  uint64_t stops_at_turn_ = 0;
  bool redoes_on_cpu_;
  bool starts_allowed_;
  WarmWorker worker_, cpu_;
};

}  // namespace fp
