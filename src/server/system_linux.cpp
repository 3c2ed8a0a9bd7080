#include "server/system.h"

#include <fcntl.h>
#include <spawn.h>
#include <unistd.h>

#include <array>
#include <cstring>

#include "base/error.h"

namespace fp {

void fill_with_secret(std::span<unsigned char> bytes) {
  if (getentropy(bytes.data(), bytes.size()) != 0) {
    runtime_failed("the system gave no random bytes for the token: {}", std::strerror(errno));
  }
}

bool open_in_browser(const std::string& url) {
  // In a session of its own, so that Ctrl-C here does not close the browser.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_RDWR, 0);
  }
  std::string program = "xdg-open";
  std::string argument = url;
  const std::array<char*, 3> words{program.data(), argument.data(), nullptr};
  const int error =
      posix_spawnp(nullptr, program.c_str(), &actions, &attributes, words.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  posix_spawnattr_destroy(&attributes);
  return error == 0;
}

}  // namespace fp
