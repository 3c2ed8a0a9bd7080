// A helper process, which may crash or hang, and does not outlive this one.
#pragma once

#include <chrono>
#include <memory>
#include <thread>

#include "base/hash.h"
#include "launch/this_process.h"

namespace fp {

class Child {
 public:
  // It has this process's environment, with `added` on top. All that it prints goes to `log`, and
  // it is then out of the terminal's reach. With no log, it all goes to this process's standard
  // error. The thread that starts it must outlive it.
  Child(const std::vector<std::string>& command, const Environment& added,
        const std::optional<std::filesystem::path>& log);
  Child(const Child&) = delete;
  // Kills it, if it still runs.
  ~Child();

  // Empty while it runs. A signal gives 128 plus its number.
  std::optional<int> exit_code();
  // Empty if it still runs after that long.
  std::optional<int> wait(std::chrono::milliseconds longest) {
    const auto deadline = std::chrono::steady_clock::now() + longest;
    while (!exit_code() && std::chrono::steady_clock::now() < deadline)
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    return exit_code();
  }

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace fp
