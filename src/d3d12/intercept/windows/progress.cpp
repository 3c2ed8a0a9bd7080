#include "d3d12/intercept/windows/progress.h"

#include <atomic>

#include "base/text.h"
#include "format/standin_files.h"
#include "launch/handle_windows.h"

namespace fp::standin {
namespace {

StandinProgress unshared;
StandinProgress* progress = &unshared;

}  // namespace

void share_progress(const std::filesystem::path& spool_folder) {
  const auto path = spool_folder / text("{}{}", GetCurrentProcessId(), kProgressExtension);
  const Handle file = file_handle(CreateFileW(
      path.c_str(), GENERIC_READ | GENERIC_WRITE,
      FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr, OPEN_ALWAYS, 0, nullptr));
  if (!file) return;
  const Handle mapping(
      CreateFileMappingW(file.get(), nullptr, PAGE_READWRITE, 0, sizeof(StandinProgress), nullptr));
  if (void* const view = MapViewOfFile(mapping.get(), FILE_MAP_WRITE, 0, 0, 0)) {
    progress = static_cast<StandinProgress*>(view);
  }
}

void note_device() noexcept { ++std::atomic_ref(progress->devices); }

void note_failed_device(int32_t result) noexcept {
  std::atomic_ref(progress->last_failure) = result;
}

void note_presents(uint64_t count) noexcept { std::atomic_ref(progress->presents) = count; }

}  // namespace fp::standin
