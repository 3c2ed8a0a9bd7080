#include "base/error.h"
#include "launch/child.h"
#include "launch/handle_windows.h"
#include "launch/process.h"

namespace fp {
namespace {

Handle inheritable_file(const std::filesystem::path& path) {
  SECURITY_ATTRIBUTES inherited{sizeof inherited, nullptr, TRUE};
  return file_handle(CreateFileW(path.c_str(), GENERIC_WRITE,
                                 FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, &inherited,
                                 CREATE_ALWAYS, FILE_ATTRIBUTE_NORMAL, nullptr));
}

}  // namespace

ChildResult run_to_files(const std::vector<std::string>& command,
                         const std::filesystem::path& output, const std::filesystem::path& errors,
                         TimeLimit limit) {
  const Handle job(CreateJobObjectW(nullptr, nullptr));
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
  limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
  SetInformationJobObject(job.get(), JobObjectExtendedLimitInformation, &limits, sizeof limits);

  const Handle out = inheritable_file(output);
  const Handle err = inheritable_file(errors);
  STARTUPINFOW startup{.cb = sizeof startup,
                       .dwFlags = STARTF_USESTDHANDLES,
                       .hStdOutput = out.get(),
                       .hStdError = err.get()};
  PROCESS_INFORMATION started{};
  std::wstring line = std::filesystem::path(windows_command_line(command)).native();
  if (!CreateProcessW(nullptr, line.data(), nullptr, nullptr, TRUE, CREATE_SUSPENDED, nullptr,
                      nullptr, &startup, &started)) {
    runtime_failed("a process could not be started: {}", last_error_text());
  }
  const Handle process(started.hProcess);
  const Handle thread(started.hThread);
  AssignProcessToJobObject(job.get(), process.get());
  ResumeThread(thread.get());

  const auto wait =
      limit ? static_cast<DWORD>(std::chrono::milliseconds(*limit).count()) : INFINITE;
  const bool timed_out = WaitForSingleObject(process.get(), wait) == WAIT_TIMEOUT;
  if (timed_out) {
    TerminateJobObject(job.get(), static_cast<UINT>(ExitCode::RuntimeFailed));
    WaitForSingleObject(process.get(), INFINITE);
  }
  DWORD code = 0;
  GetExitCodeProcess(process.get(), &code);
  return {static_cast<int>(code), timed_out};
}

}  // namespace fp
