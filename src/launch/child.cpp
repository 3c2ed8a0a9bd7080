#include "launch/child.h"

#include <thread>

namespace fp {

std::optional<int> Child::wait(std::chrono::milliseconds longest) {
  const auto deadline = std::chrono::steady_clock::now() + longest;
  while (!exit_code() && std::chrono::steady_clock::now() < deadline)
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  return exit_code();
}

}  // namespace fp
