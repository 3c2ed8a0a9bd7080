#include "launch/spawn_windows.h"
#include "base/error.h"
#include "launch/process.h"

namespace fp {

Spawned spawn_in_job(const std::vector<std::string>& command, const Environment& added,
                     DWORD job_limits, const std::array<HANDLE, 3>& streams) {
  std::wstring block;
  for (const std::string& entry : environment_entries(added))
    block += std::filesystem::path(entry).native() + L'\0';
  Handle job(CreateJobObjectW(nullptr, nullptr));
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
  limits.BasicLimitInformation.LimitFlags = job_limits;
  SetInformationJobObject(job.get(), JobObjectExtendedLimitInformation, &limits, sizeof limits);

  STARTUPINFOW startup{.cb = sizeof startup,
                       .dwFlags = STARTF_USESTDHANDLES,
                       .hStdInput = streams[0],
                       .hStdOutput = streams[1],
                       .hStdError = streams[2]};
  PROCESS_INFORMATION started{};
  std::wstring line = std::filesystem::path(windows_command_line(command)).native();
  if (!CreateProcessW(nullptr, line.data(), nullptr, nullptr, TRUE,
                      CREATE_SUSPENDED | CREATE_UNICODE_ENVIRONMENT, block.data(), nullptr,
                      &startup, &started)) {
    const std::string cause = last_error_text();
    bad_input("{} could not be started: {}", command.front(), cause);
  }
  const Handle thread(started.hThread);
  AssignProcessToJobObject(job.get(), started.hProcess);
  ResumeThread(thread.get());
  return {std::move(job), Handle(started.hProcess)};
}

}  // namespace fp
