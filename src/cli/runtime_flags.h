// The flags that choose a runtime, and how reports name it.
#pragma once

#include "cli/command.h"
#include "cli/output.h"
#include "store/frame_file.h"

namespace fp {

struct RuntimeChoice {
  std::string runtime;  // As it was typed. Empty for the system's.
  std::string adapter;
};

// For a command that leaves its replays to child processes.
struct RuntimeFlags {
  // --runtime and --adapter, which may repeat, --watchdog and --breadcrumbs.
  void declare(Usage& usage);
  // One for each --runtime or --adapter, paired in order; a lone one of either serves all. With
  // neither, the system's. Throws an Error for a runtime that is not there.
  std::vector<RuntimeChoice> choices() const;
  // What a child needs on its command line in order to replay there.
  std::vector<std::string> words_for(const RuntimeChoice& choice) const;

  std::vector<std::string> runtimes;
  std::vector<std::string> adapters;
  uint32_t watchdog = 120;
  bool breadcrumbs = false;
};

// What a frame ran on. A part that is not known is empty.
struct RanOn {
  std::string runtime;
  std::string adapter;
  std::string driver;
};

RanOn captured_on(const FrameFile& file);
std::string ran_on_text(const RanOn& on);
// Two lines, with no line end after the second.
std::string runs_text(const RanOn& captured, const RanOn& replayed);
// {"runtime", "adapter", "driver"}. Reports hold these as `captured_on` and `replayed_on`.
Json ran_on_json(const RanOn& on);
RanOn ran_on_from(const Json& object);

}  // namespace fp
