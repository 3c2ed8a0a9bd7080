#include "capture/snapshot_shelf.h"

#include <unistd.h>

#include <fstream>

#include "base/text.h"
#include "format/standin_files.h"

namespace fp::record {

std::filesystem::path SnapshotShelf::spool_path() const {
  return std::filesystem::path(settings_.folder) / text("before-{}.spool", getpid());
}

bool SnapshotShelf::is_chosen(Hash compute_shader) {
  const std::string hex = to_hex(compute_shader);
  if (seen_.insert(compute_shader).second) {
    std::ofstream(
        std::filesystem::path(settings_.folder) / text("{}{}", getpid(), kShadersExtension),
        std::ios::app | std::ios::binary)
        << hex << '\n';
  }
  return std::ranges::any_of(wanted().shaders,
                             [&](const std::string& start) { return hex.starts_with(start); });
}

std::optional<uint64_t> SnapshotShelf::next_number() {
  return is_full() ? std::nullopt : std::optional(++matches_);
}

std::optional<steps::Missed> SnapshotShelf::add(uint64_t position, uint64_t bytes,
                                                steps::Snapshot& mark) {
  kept_.push_back({position, bytes});
  bytes_ += bytes;
  for (; kept_.size() > wanted().limit || bytes_ > wanted().run_limit; kept_.pop_front())
    bytes_ -= kept_.front().bytes;
  mark.kept = kept_.size();
  if (kept_.size() >= std::min<uint64_t>(wanted().limit, mark.number)) return std::nullopt;
  return steps::Missed{{.kind = GapKind::SnapshotLimit,
                        .reason = "older snapshots were dropped, to stay within --run-limit"}};
}

}  // namespace fp::record
