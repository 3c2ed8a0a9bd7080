// Replays a capture, and holds each checkpoint to what the live run left.
#pragma once

#include <functional>
#include <map>

#include "base/error.h"
#include "d3d12/replay/difference.h"
#include "d3d12/replay/replay.h"

namespace fp {

enum class Verdict : uint8_t { Identical, Differs, OrderDependent, Missing };

// identical, differs, order_dependent or missing.
std::string_view verdict_name(Verdict verdict);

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
  std::string reason = "the replay did not reach it";  // Why it is missing.
};

struct Verification {
  std::map<uint64_t, CheckpointVerdict> checkpoints;  // By id.
  std::vector<std::string> problems;                  // Contents that could not be put back.
  int64_t gaps = 0;

  uint64_t count(Verdict verdict) const;
  // `strict` fails on order-dependent differences too.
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
Verification verify(const FrameFile& file, Recording& recording, ID3D12Device* device,
                    const ReplayOptions& options,
                    const std::function<void(uint64_t, uint64_t)>& progress,
                    const EditHooks& edits = {});

}  // namespace fp
