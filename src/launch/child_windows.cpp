#include "launch/child.h"

#include "base/error.h"
#include "launch/spawn_windows.h"

namespace fp {

struct Child::State : Spawned {};

Child::Child(const std::vector<std::string>& command, const Environment& added,
             const std::optional<std::filesystem::path>& log) {
  SECURITY_ATTRIBUTES inherited{sizeof inherited, nullptr, TRUE};
  const Handle file =
      !log ? nullptr
           : file_handle(CreateFileW(log->c_str(), GENERIC_WRITE,
                                     FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                                     &inherited, CREATE_ALWAYS, FILE_ATTRIBUTE_NORMAL, nullptr));
  const HANDLE output = log ? file.get() : GetStdHandle(STD_ERROR_HANDLE);
  state_ = std::make_unique<State>(
      spawn_in_job(command, added, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE, {nullptr, output, output}));
}

Child::~Child() {
  TerminateJobObject(state_->job.get(), static_cast<UINT>(ExitCode::RuntimeFailed));
  WaitForSingleObject(state_->process.get(), INFINITE);
}

std::optional<int> Child::exit_code() {
  if (WaitForSingleObject(state_->process.get(), 0) == WAIT_TIMEOUT) return std::nullopt;
  DWORD code = 0;
  GetExitCodeProcess(state_->process.get(), &code);
  return static_cast<int>(code);
}

}  // namespace fp
