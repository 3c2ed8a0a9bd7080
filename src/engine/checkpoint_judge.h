// Judges what a replay left in a checkpoint, for `verify` and `compare` alike.
#pragma once

#include "engine/prior_contents.h"
#include "engine/reached_outputs.h"

namespace fp {

// Whether it lies in memory that the program writes, and its call need not have touched it. Another
// of the program's threads may then have changed it while the GPU ran.
bool is_open_to_program(const FrameFile& file, const CheckpointInfo& checkpoint);

class CheckpointJudge {
 public:
  explicit CheckpointJudge(const FrameFile& file);

  // Whether the live run's bytes equal what was there before. Empty if that is not known.
  std::optional<bool> is_unchanged(const CheckpointInfo& checkpoint);

  // Whether the replay must read it before its work too, since an order might excuse it and the
  // file does not hold what was there.
  bool needs_prior_read(const CheckpointInfo& checkpoint);

  // For judge_difference(). Both are hashes, and `prior` is empty without such a read.
  std::optional<bool> left_unchanged(const CheckpointInfo& checkpoint, const std::string& replayed,
                                     const std::string& prior);

  // Throws an Error if their sizes differ.
  Judgement judge(const CheckpointInfo& checkpoint, ByteView expected, ByteView actual,
                  std::optional<bool> left_unchanged);

 private:
  std::vector<ReachedBytes> reached_in(const CheckpointInfo& checkpoint);

  const FrameFile& file_;
  PriorContents prior_;
  ReachedOutputs reached_;
  Statement steady_pass_;
};

}  // namespace fp
