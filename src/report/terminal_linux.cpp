#include <sys/ioctl.h>
#include <unistd.h>

#include "report/output.h"

namespace fp {

std::optional<size_t> terminal_width() {
  winsize size{};
  if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) != 0 || size.ws_col == 0) return std::nullopt;
  return size.ws_col;
}

}  // namespace fp
