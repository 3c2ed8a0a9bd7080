#include "base/log.h"

#include <fstream>
#include <mutex>

namespace fp {
namespace {

struct Log {
  std::mutex mutex;
  std::ofstream file;
};

// Never destroyed: the program may call Direct3D from its own static destructors.
Log& the_log() {
  static Log* const log = new Log;
  return *log;
}

}  // namespace

void open_log(const std::filesystem::path& path) {
  const std::scoped_lock lock(the_log().mutex);
  the_log().file = std::ofstream(path, std::ios::app | std::ios::binary);
}

void log_line(std::string_view line) noexcept {
  const std::scoped_lock lock(the_log().mutex);
  the_log().file << line << '\n' << std::flush;
}

}  // namespace fp
