// Replays a capture, and holds each checkpoint to what the live run left.
#pragma once

#include <functional>
#include <map>

#include "base/error.h"
#include "d3d12/replay/difference.h"
#include "d3d12/replay/judgement.h"
#include "d3d12/replay/replay.h"
#include "d3d12/replay/uncompared.h"

namespace fp {

struct CheckpointVerdict {
  int64_t event = 0;
  std::string call;
  int64_t resource = 0;
  std::string resource_name;
  int64_t subresource = 0;
  std::string kind;
  bool in_texels = false;
  uint64_t start = 0;  // A buffer's first byte, or a volume's first slice.

  bool edited = false;  // An event that a rule changed can write it.
  Verdict verdict = Verdict::Missing;
  Difference difference;
  std::string reason =
      "the replay did not reach it";  // For its verdict, where there is more to say.
  // Whether the live run's bytes equal what was there before. Empty if that is not known.
  std::optional<bool> unchanged;
};

struct Verification {
  std::map<uint64_t, CheckpointVerdict> checkpoints;  // By id.
  std::vector<std::string> problems;                  // Contents that could not be put back.
  int64_t gaps = 0;
  Coverage coverage;
  std::string capture;  // Its identity.

  uint64_t count(Verdict verdict) const;
  uint64_t unchanged() const;
  // `strict` fails on every difference, explained or not.
  ExitCode exit_code(bool strict) const;
};

// For a recording that rules have changed.
struct EditHooks {
  // A difference in such a checkpoint is never put down to the order of threads.
  std::function<bool(uint64_t checkpoint)> is_edited = [](uint64_t) { return false; };
  // Is given each checkpoint that the file lacks.
  std::function<void(const Copy&, ByteView)> found_added = [](const Copy&, ByteView) {};
};

// `progress` is told how many checkpoints are judged, and how many there are.
Verification verify(const FrameFile& file, StepSource& source, ID3D12Device* device,
                    const ReplayOptions& options,
                    const std::function<void(uint64_t, uint64_t)>& progress,
                    const EditHooks& edits = {});

}  // namespace fp
