#include "launch/shared_progress.h"

#include <unistd.h>

#include <atomic>

#include "base/text.h"
#include "format/standin_files.h"
#include "launch/shared_file.h"

namespace fp::standin {
namespace {

StandinProgress unshared;
StandinProgress* progress = &unshared;

}  // namespace

void share_progress(const std::filesystem::path& spool_folder) {
  const auto path = spool_folder / text("{}{}", getpid(), kProgressExtension);
  if (void* const view = map_shared_file(path, sizeof(StandinProgress))) {
    progress = static_cast<StandinProgress*>(view);
  }
}

void note_device() noexcept { ++std::atomic_ref(progress->devices); }

void note_failed_device(int32_t result) noexcept {
  std::atomic_ref(progress->last_failure) = result;
}

void note_presents(uint64_t count) noexcept { std::atomic_ref(progress->presents) = count; }

}  // namespace fp::standin
