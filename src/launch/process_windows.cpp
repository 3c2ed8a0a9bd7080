#include "launch/process.h"

#include <windows.h>

#include <atomic>

#include "format/setting_values.h"
#include "launch/spawn_windows.h"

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

void Interrupts::catch_them() {
  interrupt_count = 0;
  SetConsoleCtrlHandler(count_interrupt, TRUE);
}

void Interrupts::let_them_pass() { SetConsoleCtrlHandler(count_interrupt, FALSE); }

int Interrupts::count() const { return interrupt_count; }

struct Process::State : Spawned {};

// Some launchers ask for their game to leave the job, and fail if it may not.
Process::Process(const std::vector<std::string>& command, const Environment& added)
    : state_(std::make_unique<State>(
          spawn_in_job(command, added, JOB_OBJECT_LIMIT_BREAKAWAY_OK,
                       {GetStdHandle(STD_INPUT_HANDLE), GetStdHandle(STD_OUTPUT_HANDLE),
                        GetStdHandle(STD_ERROR_HANDLE)}))) {}

Process::~Process() = default;

bool Process::running() {
  return WaitForSingleObject(state_->process.get(), 0) == WAIT_TIMEOUT ||
         !programs_in(state_->job.get()).empty();
}

// The console has sent its Ctrl-C to the program as well.
void Process::ask_to_end() {}

void Process::kill() {
  TerminateProcess(state_->process.get(), CONTROL_C_EXIT);
  for (const Handle& program : programs_in(state_->job.get())) {
    TerminateProcess(program.get(), CONTROL_C_EXIT);
  }
}

int Process::exit_code() const {
  DWORD code = 0;
  GetExitCodeProcess(state_->process.get(), &code);
  return static_cast<int>(code);
}

}  // namespace fp
