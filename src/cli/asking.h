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

// A file's shaders reach a driver only if one of these flags names it.
class RedoFlags {
 public:
  void declare(Usage& usage);
  // Empty unless one was given.
  std::optional<RuntimeRequest> choice() const;
  // Null in that case. No worker starts until it is asked something.
  Redo* redo(const FrameFile& file);
  ProgressBar& bar() { return bar_; }

  // For an answer that is unknown.
  std::string hint() const {
    return choice() ? "" : "; --runtime system redoes the work on this machine's driver";
  }

 private:
  RuntimeFlags flags_;
  ProgressBar bar_;
  std::optional<WarmWorker> worker_;
  std::optional<RedoInWorker> redo_;
};

}  // namespace fp
