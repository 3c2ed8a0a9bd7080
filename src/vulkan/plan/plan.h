// Which copies stand before and after which calls of one submission.
#pragma once

#include "model/action.h"
#include "model/copies.h"
#include "model/region.h"
#include "vulkan/api/vulkan.h"

namespace fp::vk {

// No copy can be made inside a render pass, so none has its place there.
struct CopyPlace {
  uint32_t call = 0;
  bool after = false;

  auto operator<=>(const CopyPlace&) const = default;
};

struct Copy {
  uint64_t id = 0;  // Checkpoints and contents each count from 1, in the order in which they run.
  CopyKind kind{};
  Region region;
  VkFormat format = VK_FORMAT_UNDEFINED;  // Of the view that wrote it.
  CopyPlace place;
  uint32_t owner = kNoCall;  // The call whose event it has. None for that of the step itself.
  uint32_t pass = 0;         // Among the plan's, from 1.
  bool inferred = false;
  bool order_dependent = false;
  bool deferred = false;
};

struct Plan {
  bool skips(uint32_t call) const { return std::ranges::binary_search(skipped, call); }

  std::vector<Copy> copies;  // In the order of their places.
  std::vector<Pass> passes;
  std::vector<Gap> gaps;
  std::vector<uint32_t> skipped;  // The calls that a replay leaves out, ascending.
};

// A larger range of a buffer is copied in pieces.
constexpr uint64_t kLargestPiece = 64 * kMiB;

// Adds a copy like that one for each piece of its region.
inline void add_in_pieces(Copy copy, bool is_buffer, std::vector<Copy>& copies) {
  for (; is_buffer && copy.region.count > kLargestPiece; copy.region.count -= kLargestPiece) {
    copies.emplace_back(copy).region.count = kLargestPiece;
    copy.region.first += kLargestPiece;
  }
  copies.push_back(copy);
}

}  // namespace fp::vk
