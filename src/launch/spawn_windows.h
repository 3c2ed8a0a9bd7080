// Starts a process on Windows, in a job of its own.
#pragma once

#include <array>

#include "base/hash.h"
#include "launch/handle_windows.h"
#include "launch/this_process.h"

namespace fp {

struct Spawned {
  Handle job;
  Handle process;
};

// `streams` are its input, output and errors.
Spawned spawn_in_job(const std::vector<std::string>& command, const Environment& added,
                     DWORD job_limits, const std::array<HANDLE, 3>& streams);

}  // namespace fp
