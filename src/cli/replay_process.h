// Gives a replay a process of its own, and tells one that finished from one that the driver ended.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "base/error.h"
#include "d3d12/replay/runtime.h"

namespace fp {

// Runs the command line again, in whichever build can load the runtime, with this process's input
// and output. Throws an Error if that process ends before its command does.
ExitCode run_in_replay_process(const std::vector<std::string>& command_line,
                               const RuntimePlace& runtime);

// Spans the command. In such a process, it leaves word of the command's end.
class ReplayProcess {
 public:
  ReplayProcess();
  ReplayProcess(const ReplayProcess&) = delete;
  ~ReplayProcess();

  bool is_this_one() const { return !receipt_.empty(); }
  // Lines for the end of the report if the runtime fails, however this process ends.
  void add_to_failure_report(std::string_view lines) const;

 private:
  std::filesystem::path receipt_;
};

}  // namespace fp
