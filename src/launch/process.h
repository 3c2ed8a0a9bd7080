// Starts another program, and waits for it and for the Windows programs that it starts in turn.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "base/hash.h"
#include "launch/this_process.h"

namespace fp {

// While any exists, Ctrl-C and requests to end are counted instead of ending this process.
class Interrupts {
 public:
  Interrupts();
  Interrupts(const Interrupts&) = delete;
  Interrupts& operator=(const Interrupts&) = delete;
  ~Interrupts();

  // Since the oldest that exists was made.
  int count() const;

 private:
  // The system's parts.
  static void catch_them();
  static void let_them_pass();
};

class Process {
 public:
  // It shares this process's input, output and environment, with `added` on top.
  Process(const std::vector<std::string>& command, const Environment& added);
  ~Process();

  // A launcher may exit long before its game does, so its descendants count. The system's own
  // background programs do not.
  bool running();

  void ask_to_end();
  void kill();

  // That of the first program, once nothing is running. A signal gives 128 plus its number.
  int exit_code() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

// Calls `meanwhile` many times a second, and returns the exit code. An interrupt asks the program
// to end; it is killed at a second one, or if it takes too long.
int wait_for(Process& process, const Interrupts& interrupts,
             const std::function<void()>& meanwhile);

// This process's environment with `added` on top, as NAME=VALUE.
std::vector<std::string> environment_entries(const Environment& added);

// The one line that Windows passes to a program, which its C library splits into `words` again.
std::string windows_command_line(const std::vector<std::string>& words);

}  // namespace fp
