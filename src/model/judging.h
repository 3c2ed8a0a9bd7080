// Asks whether the API's rules of precision allow two versions of a checkpoint.
#pragma once

#include <map>
#include "model/invocation.h"
#include "model/region.h"

namespace fp {

// Whose rules of precision hold.
enum class Standard : uint8_t { Direct3d, Vulkan };

// What a caller knows of the two sides.
struct JudgeRequest {
  uint64_t checkpoint = 0;
  std::array<Bytes, 2> versions;
  // By id: the targets that were taken together with it, where a side's differ from the live run's.
  std::array<std::map<uint64_t, Bytes>, 2> beside;
  std::array<bool, 2> on_vulkan{};  // Whether a driver of Vulkan made it.
  uint64_t limit = 0;

  FP_FIELDS(checkpoint, versions, beside, on_vulkan, limit)
};

// Its elements are texels, with each sample counted, or else words.
struct JudgeQuery {
  Region region;
  std::array<Bytes, 2> versions;
  std::array<bool, 2> on_vulkan{};
  uint32_t element_bytes = 0;
  Bytes levels;        // For each element: 0 if both have the same, and more for a larger error.
  uint64_t limit = 0;  // Of the elements to examine.
  // What each version was made from, where that is not what the live run had.
  std::array<std::vector<std::pair<Region, Bytes>>, 2> inputs;
};

// Who wrote a value last. A clear, a copy or a resolve has no thread.
struct Author {
  uint64_t event = 0;  // 0 if nothing did.
  std::optional<uint64_t> command;
  std::optional<Invocation> thread;
  uint32_t layer = 0;
  bool is_alone = true;  // No other call has a part in the value.

  FP_FIELDS(event, command, thread, layer, is_alone)
};

// A value that lies outside its bounds.
struct WrongValue {
  uint32_t version = 0;
  uint64_t offset = 0;  // Within the checkpoint's bytes, or once it is placed, within its buffer.
  std::optional<std::array<uint64_t, 4>> texel;  // Once it is placed: x, y, z and the sample.
  uint32_t channel = 0;
  double value = 0;
  double other = 0;  // What the other version has.
  double least = 0;
  double most = 0;
  Author author;

  FP_FIELDS(version, offset, texel, channel, value, other, least, most, author)
};

// It counts elements that differ. Those that were examined and are not counted here are undecided.
struct Ruling {
  uint64_t differing = 0;
  uint64_t examined = 0;
  uint64_t allowed = 0;
  std::array<uint64_t, 2> wrong{};  // By version.
  uint64_t only_on_vulkan = 0;      // Of the allowed, those that Direct3D's rasteriser cannot give.
  bool is_reordered = false;        // It took another order of threads to explain them.
  std::string reason;               // Why some are undecided.
  std::optional<WrongValue> worst;
  // The checkpoints that the work read. True for one that a replay may not have put back by then.
  std::map<uint64_t, bool> rests_on;

  uint64_t undecided() const { return examined - allowed - wrong[0] - wrong[1]; }
  bool is_allowed() const { return differing > 0 && allowed == differing; }
  // Nothing is wrong any more.
  void withdraw(std::string why) {
    if (!worst) return;
    wrong = {};
    worst.reset();
    reason = std::move(why);
  }

  FP_FIELDS(differing, examined, allowed, wrong, only_on_vulkan, is_reordered, reason, worst,
            rests_on)
};

}  // namespace fp
