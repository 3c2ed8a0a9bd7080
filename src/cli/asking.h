// What the commands that may redo work share: the flags for a moment, and for the runtime to ask.
#pragma once

#include "cli/replaying.h"
#include "engine/warm_worker.h"
#include "inspect/origins.h"

namespace fp {

struct MomentFlags {
  void declare(Usage& usage);
  std::optional<Moment> in(const FrameFile& file) const {
    return given_moment(file, event, after, command);
  }

  std::optional<uint64_t> event, after, command;
};

void declare_command(Usage& usage, std::optional<uint64_t>& command);

// A worker that starts when it is first asked something.
class Asker {
 public:
  ProgressBar& bar() { return bar_; }

 protected:
  WarmWorker& worker_for(const RuntimeRequest& runtime);
  Redo& redo_on(const RuntimeRequest& runtime, const FrameFile& file);

 private:
  ProgressBar bar_;
  std::optional<WarmWorker> worker_;
  std::optional<RedoInWorker> redo_;
};

// A file's shaders reach a driver only if one of these flags names it.
class RedoFlags : public Asker {
 public:
  void declare(Usage& usage);
  // Empty for --runtime none.
  std::optional<RuntimeRequest> choice() const;
  // Null in that case.
  Redo* redo(const FrameFile& file);

  // For an answer that is unknown.
  std::string hint() const;

 private:
  RuntimeFlags flags_;
};

// For what only the CPU can answer.
class CpuFlags : public Asker {
 public:
  void declare(Usage& usage);
  WarmWorker& worker() { return worker_for(choice()); }
  Redo& on_cpu(const FrameFile& file) { return redo_on(choice(), file); }

 private:
  RuntimeRequest choice() const;

  RuntimeRequest runtime_{.runtime = std::string(kCpuRuntime)};
};

}  // namespace fp
