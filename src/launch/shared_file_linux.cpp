#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "launch/shared_file.h"

namespace fp {

void* map_shared_file(const std::filesystem::path& path, size_t size) {
  const int file = open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
  if (file < 0) return nullptr;
  void* const view = ftruncate(file, static_cast<off_t>(size)) == 0
                         ? mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)
                         : MAP_FAILED;
  close(file);
  return view == MAP_FAILED ? nullptr : view;
}

}  // namespace fp
