#include <windows.h>

#include "report/output.h"

namespace fp {

std::optional<size_t> terminal_width() {
  CONSOLE_SCREEN_BUFFER_INFO info{};
  if (!GetConsoleScreenBufferInfo(GetStdHandle(STD_OUTPUT_HANDLE), &info)) return std::nullopt;
  return info.srWindow.Right - info.srWindow.Left + 1;
}

}  // namespace fp
