// Which snapshots a spool keeps, and which dispatches get one.
#pragma once

#include <deque>
#include <filesystem>
#include <set>

#include "format/capture_settings.h"
#include "model/common_steps.h"

namespace fp::record {

class SnapshotShelf {
 public:
  explicit SnapshotShelf(const CaptureSettings& settings) : settings_(settings) {}

  std::filesystem::path spool_path() const;

  // Whether it was asked for. Each is also listed for `capture`, which reports a hash that matched
  // nothing.
  bool is_chosen(Hash compute_shader);
  // The number of the next snapshot, from 1. Empty once no more are wanted.
  std::optional<uint64_t> next_number();
  bool is_full() const { return !wanted().keep_last && matches_ == wanted().limit; }

  // How many bytes the next may have.
  uint64_t room() const { return wanted().run_limit - (wanted().keep_last ? 0 : bytes_); }
  // Adds one that starts at that place in the spool, and completes its mark. Gives a gap if older
  // ones had to go for lack of room.
  std::optional<steps::Missed> add(uint64_t position, uint64_t bytes, steps::Snapshot& mark);
  // The spool's chunks before this are not needed.
  uint64_t first_position() const { return kept_.front().position; }

 private:
  struct Kept {
    uint64_t position = 0;
    uint64_t bytes = 0;
  };

  const SnapshotSettings& wanted() const { return settings_.snapshots; }

  const CaptureSettings& settings_;
  std::set<Hash> seen_;
  std::deque<Kept> kept_;
  uint64_t bytes_ = 0;
  uint64_t matches_ = 0;
};

}  // namespace fp::record
