// Finds what the CPU wrote to mapped buffers, by comparing pages with their hashes.
#pragma once

#include <functional>
#include <unordered_map>

#include "d3d12/interpret/objects.h"
#include "model/range_set.h"

namespace fp::record {

struct CpuWrite {
  uint64_t offset = 0;
  Bytes bytes;
};

// Pages are kept by heap and offset, since placed buffers may overlap.
class MappedPages {
 public:
  // Gives those bytes of the buffer, which last until it is called again.
  using Read = std::function<const uint8_t*(Range)>;

  // Takes the long runs of pages that are mostly new out of `ranges`, and gives them. There is
  // little to compare those with, so they are not read here, and count as changed the next time.
  std::vector<Range> take_new_runs(const ResourceInfo& buffer, std::vector<Range>& ranges);
  // The runs of pages that touch `ranges` and differ from when they were last asked for.
  std::vector<CpuWrite> changes(const ResourceInfo& buffer, const Read& read,
                                const std::vector<Range>& ranges);

  // The GPU wrote there.
  void forget(const ResourceInfo& buffer, const std::vector<Range>& ranges);
  // A buffer or a heap was destroyed.
  void forget(ObjectId memory) {
    hashes_.erase(memory);
    unread_.erase(memory);
  }

 private:
  struct Page {
    Hash hash;
    uint64_t start = 0;  // A buffer may begin inside the page.

    bool operator==(const Page&) const = default;
  };

  std::unordered_map<ObjectId, std::unordered_map<uint64_t, Page>> hashes_;
  std::unordered_map<ObjectId, RangeSet> unread_;  // The pages of new runs.
};

}  // namespace fp::record
