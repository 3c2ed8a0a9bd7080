// frameproof-start.exe PROGRAM ARGUMENTS: runs the program with the hook in it, and exits as it
// does. The hook gets there as it gets into any child.
#include <algorithm>
#include <cstdio>
#include <string_view>

#include "d3d12/intercept/windows/own_module.h"

namespace {

// Takes the first word off a command line. It is a path, so it holds no quotation mark.
std::wstring take_path(std::wstring_view& line) {
  const bool quoted = line.starts_with(L'"');
  const size_t end = std::min(line.find(quoted ? L'"' : L' ', quoted), line.size());
  const std::wstring path(line.substr(quoted, end - quoted));
  line.remove_prefix(std::min(line.find_first_not_of(L' ', end + quoted), line.size()));
  return path;
}

// Under Wine this also turns a Linux path into that of its drive.
std::wstring full_path(const std::wstring& path) {
  std::wstring full(fp::standin::kLongestPath, 0);
  full.resize(GetFullPathNameW(path.c_str(), full.size(), full.data(), nullptr));
  return full;
}

}  // namespace

int main() {
  std::wstring_view arguments = GetCommandLineW();
  take_path(arguments);
  const std::wstring program = full_path(take_path(arguments));
  std::wstring line = L'"' + program + L"\" " + std::wstring(arguments);

  // Ctrl-C is for the program, which decides when this ends.
  SetConsoleCtrlHandler([](DWORD) -> BOOL { return TRUE; }, TRUE);
  LoadLibraryW(fp::standin::path_beside(nullptr, L"frameproof-hook.dll").c_str());
  STARTUPINFOW startup{.cb = sizeof startup,
                       .dwFlags = STARTF_USESTDHANDLES,
                       .hStdInput = GetStdHandle(STD_INPUT_HANDLE),
                       .hStdOutput = GetStdHandle(STD_OUTPUT_HANDLE),
                       .hStdError = GetStdHandle(STD_ERROR_HANDLE)};
  PROCESS_INFORMATION started{};
  if (!CreateProcessW(program.c_str(), line.data(), nullptr, nullptr, TRUE, 0, nullptr, nullptr,
                      &startup, &started)) {
    std::fprintf(stderr, "frameproof: the program could not be started (Windows error %lu)\n",
                 GetLastError());
    return 2;
  }
  WaitForSingleObject(started.hProcess, INFINITE);
  DWORD code = 0;
  GetExitCodeProcess(started.hProcess, &code);
  return static_cast<int>(code);
}
