#include "d3d12/record/mapped_pages.h"

#include <array>
#include <cstring>
#include <utility>

#include "model/range_set.h"

namespace fp::record {
namespace {

constexpr uint64_t kPage = 4096;
constexpr uint64_t kLongestRun = 16 * kMiB;

ObjectId memory_of(const ResourceInfo& buffer) {
  return buffer.heap == ObjectId::None ? buffer.id : buffer.heap;
}

std::vector<Range> pages_of(const ResourceInfo& buffer, const std::vector<Range>& ranges) {
  RangeSet pages;
  for (const auto [first, end] : ranges) {
    pages.add(
        {(buffer.heap_offset + first) / kPage, align_up(buffer.heap_offset + end, kPage) / kPage});
  }
  return pages.ranges();
}

}  // namespace

std::vector<CpuWrite> MappedPages::changes(const ResourceInfo& buffer, const Read& read,
                                           const std::vector<Range>& ranges) {
  auto& known = hashes_[memory_of(buffer)];
  std::vector<CpuWrite> writes;
  std::array<uint8_t, kPage> copy{};
  const auto start_of = [&](uint64_t page) {
    return std::min<uint64_t>(std::max(page * kPage, buffer.heap_offset) - buffer.heap_offset,
                              buffer.desc.Width);
  };
  for (const Range& pages : pages_of(buffer, ranges)) {
    Range held;
    const uint8_t* source = nullptr;
    for (uint64_t page = pages.first; page < pages.end; ++page) {
      const uint64_t first = start_of(page);
      const uint64_t end = start_of(page + 1);
      if (end > held.end) {
        held = {first, start_of(std::min(pages.end, page + kLongestRun / kPage))};
        source = read(held);
      }
      // Read once: the memory may be write-combined, and another thread may be filling its other
      // end.
      std::memcpy(copy.data(), source + (first - held.first), end - first);
      const ByteView bytes(copy.data(), end - first);
      const Page now{hash_bytes(bytes), buffer.heap_offset + first};
      if (std::exchange(known[page], now) == now) continue;
      if (writes.empty() || writes.back().offset + writes.back().bytes.size() != first ||
          writes.back().bytes.size() >= kLongestRun) {
        writes.push_back({first});
      }
      writes.back().bytes.insert(writes.back().bytes.end(), bytes.begin(), bytes.end());
    }
  }
  return writes;
}

void MappedPages::forget(const ResourceInfo& buffer, const std::vector<Range>& ranges) {
  auto& known = hashes_[memory_of(buffer)];
  for (const Range& pages : pages_of(buffer, ranges)) {
    for (uint64_t page = pages.first; page < pages.end; ++page) known.erase(page);
  }
}

}  // namespace fp::record
