// How much more memory this process can take.
#pragma once

#include <cstdint>
#include <filesystem>

namespace fp {

// The least that the machine, and any limit on the process or its group, leave. Under Wine, Linux's
// limits count if kLinuxProcessVariable is set.
uint64_t free_memory();

// Names the folder in /proc of the Linux process that started Wine, as a Windows program reaches
// it. Wine's server opens a program's files, so /proc/self would be the server's own.
constexpr const char* kLinuxProcessVariable = "FRAMEPROOF_LINUX_PROCESS";

// The same for Linux, from a process's folder in /proc. The rest of /proc and /sys lie around it.
uint64_t free_memory_in(const std::filesystem::path& process);

}  // namespace fp
