#include <windows.h>

#include <atomic>

#include "base/error.h"
#include "format/setting_values.h"
#include "launch/handle_windows.h"
#include "launch/process.h"

namespace fp {
namespace {

namespace fs = std::filesystem;

std::atomic<int> interrupt_count;

BOOL WINAPI count_interrupt(DWORD event) {
  ++interrupt_count;
  // When the console closes, this process ends as soon as the handler returns. Windows allows it a
  // few seconds, in which the main thread tidies up.
  if (event == CTRL_CLOSE_EVENT) {
    ++interrupt_count;
    Sleep(INFINITE);
  }
  return TRUE;
}

std::wstring wide(const std::string& utf8) { return fs::path(utf8).native(); }

bool is_users_program(HANDLE process) {
  wchar_t image[4 * MAX_PATH]{};
  DWORD size = ARRAYSIZE(image);
  if (!QueryFullProcessImageNameW(process, 0, image, &size)) return false;
  return !lower_case(fs::path(image).string())
              .starts_with(lower_case(variable("SystemRoot")) + '\\');
}

std::vector<Handle> programs_in(HANDLE job) {
  constexpr size_t kMostProcesses = 1024;
  std::vector<ULONG_PTR> storage(kMostProcesses);
  auto* const list = reinterpret_cast<JOBOBJECT_BASIC_PROCESS_ID_LIST*>(storage.data());
  QueryInformationJobObject(job, JobObjectBasicProcessIdList, list,
                            kMostProcesses * sizeof(ULONG_PTR), nullptr);
  std::vector<Handle> programs;
  for (const ULONG_PTR id : std::span(list->ProcessIdList, list->NumberOfProcessIdsInList)) {
    Handle process(OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION | PROCESS_TERMINATE, FALSE,
                               static_cast<DWORD>(id)));
    if (process && is_users_program(process.get())) programs.push_back(std::move(process));
  }
  return programs;
}

}  // namespace

Interrupts::Interrupts() {
  interrupt_count = 0;
  SetConsoleCtrlHandler(count_interrupt, TRUE);
}

Interrupts::~Interrupts() { SetConsoleCtrlHandler(count_interrupt, FALSE); }

int Interrupts::count() const { return interrupt_count; }

struct Process::State {
  Handle job{CreateJobObjectW(nullptr, nullptr)};
  Handle first;
};

Process::Process(const std::vector<std::string>& command, const Environment& added)
    : state_(std::make_unique<State>()) {
  Environment all = added;
  all.merge(environment());
  std::wstring block;
  for (const auto& [name, value] : all) block += wide(text("{}={}", name, value)) + L'\0';

  // Some launchers ask for their game to leave the job, and fail if it may not.
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
  limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_BREAKAWAY_OK;
  SetInformationJobObject(state_->job.get(), JobObjectExtendedLimitInformation, &limits,
                          sizeof limits);

  STARTUPINFOW startup{.cb = sizeof startup,
                       .dwFlags = STARTF_USESTDHANDLES,
                       .hStdInput = GetStdHandle(STD_INPUT_HANDLE),
                       .hStdOutput = GetStdHandle(STD_OUTPUT_HANDLE),
                       .hStdError = GetStdHandle(STD_ERROR_HANDLE)};
  PROCESS_INFORMATION started{};
  std::wstring line = wide(windows_command_line(command));
  if (!CreateProcessW(nullptr, line.data(), nullptr, nullptr, TRUE,
                      CREATE_SUSPENDED | CREATE_UNICODE_ENVIRONMENT, block.data(), nullptr,
                      &startup, &started)) {
    const std::string cause = last_error_text();
    bad_input("{} could not be started: {}", command.front(), cause);
  }
  state_->first.reset(started.hProcess);
  const Handle thread(started.hThread);
  AssignProcessToJobObject(state_->job.get(), started.hProcess);
  ResumeThread(thread.get());
}

Process::~Process() = default;

bool Process::running() {
  return WaitForSingleObject(state_->first.get(), 0) == WAIT_TIMEOUT ||
         !programs_in(state_->job.get()).empty();
}

// The console has sent its Ctrl-C to the program as well.
void Process::ask_to_end() {}

void Process::kill() {
  TerminateProcess(state_->first.get(), CONTROL_C_EXIT);
  for (const Handle& program : programs_in(state_->job.get())) {
    TerminateProcess(program.get(), CONTROL_C_EXIT);
  }
}

int Process::exit_code() const {
  DWORD code = 0;
  GetExitCodeProcess(state_->first.get(), &code);
  return static_cast<int>(code);
}

}  // namespace fp
