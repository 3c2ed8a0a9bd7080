#include <fcntl.h>
#include <io.h>
#include <windows.h>

#include <cstdio>

#include "base/text.h"
#include "cli/command_line.h"

int wmain(int count, wchar_t** wide_words) {
  std::vector<std::string> words;
  for (int i = 1; i < count; ++i) {
    words.push_back(fp::to_utf8(reinterpret_cast<const char16_t*>(wide_words[i])));
  }

  // The same bytes come out on both systems.
  _setmode(_fileno(stdout), _O_BINARY);
  _setmode(_fileno(stderr), _O_BINARY);

  // The console outlives this process, so it gets its code page back.
  const UINT code_page = GetConsoleOutputCP();
  SetConsoleOutputCP(CP_UTF8);
  const int exit_code = fp::run_command_line(words);
  SetConsoleOutputCP(code_page);
  return exit_code;
}
