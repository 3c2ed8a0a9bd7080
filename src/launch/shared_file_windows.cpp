#include "launch/handle_windows.h"
#include "launch/shared_file.h"

namespace fp {

void* map_shared_file(const std::filesystem::path& path, size_t size) {
  const Handle file = file_handle(CreateFileW(
      path.c_str(), GENERIC_READ | GENERIC_WRITE,
      FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr, OPEN_ALWAYS, 0, nullptr));
  if (!file) return nullptr;
  const Handle mapping(CreateFileMappingW(file.get(), nullptr, PAGE_READWRITE, 0, size, nullptr));
  return MapViewOfFile(mapping.get(), FILE_MAP_WRITE, 0, 0, 0);
}

}  // namespace fp
