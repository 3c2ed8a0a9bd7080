#include "d3d12/record/mapped_pages.h"

#include <smmintrin.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

namespace fp::record {
namespace {

constexpr uint64_t kPage = 4096;
constexpr uint64_t kLongestRun = 16 * kMiB;
constexpr uint64_t kLeastNewPages = 32;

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

// In the buffer, and no further than its end.
uint64_t start_of(const ResourceInfo& buffer, uint64_t page) {
  return std::min<uint64_t>(std::max(page * kPage, buffer.heap_offset) - buffer.heap_offset,
                            buffer.desc.Width);
}

// Mapped memory is mostly write-combined, of which only these loads fetch whole lines at a time.
[[gnu::target("sse4.1")]] void fetch(uint8_t* to, const uint8_t* from, size_t size) {
  constexpr size_t kStep = sizeof(__m128i);
  size_t done = 0;
  for (; reinterpret_cast<uintptr_t>(from) % kStep == 0 && done + kStep <= size; done += kStep) {
    auto* const source = reinterpret_cast<__m128i*>(const_cast<uint8_t*>(from + done));
    _mm_storeu_si128(reinterpret_cast<__m128i*>(to + done), _mm_stream_load_si128(source));
  }
  std::memcpy(to + done, from + done, size - done);
}

}  // namespace

std::vector<Range> MappedPages::take_new_runs(const ResourceInfo& buffer,
                                              std::vector<Range>& ranges) {
  auto& known = hashes_[memory_of(buffer)];
  RangeSet& unread = unread_[memory_of(buffer)];
  std::vector<Range> runs;
  for (const Range pages : pages_of(buffer, ranges)) {
    const uint64_t all = pages.end - pages.first;
    if (all < kLeastNewPages) continue;
    uint64_t fresh = 0;
    for (const auto [first, end] : unread.missing(pages)) {
      for (uint64_t page = first; page < end; ++page) fresh += !known.contains(page);
    }
    if (fresh < kLeastNewPages || 2 * fresh < all) continue;
    unread.add(pages);
    const Range run = runs.emplace_back(start_of(buffer, pages.first), start_of(buffer, pages.end));
    forget(buffer, {run});
    std::erase_if(ranges,
                  [&](Range each) { return run.first <= each.first && each.first < run.end; });
  }
  return runs;
}

std::vector<CpuWrite> MappedPages::changes(const ResourceInfo& buffer, const Read& read,
                                           const std::vector<Range>& ranges) {
  auto& known = hashes_[memory_of(buffer)];
  std::vector<CpuWrite> writes;
  std::array<uint8_t, kPage> copy{};
  for (const Range& pages : pages_of(buffer, ranges)) {
    Range held;
    const uint8_t* source = nullptr;
    for (uint64_t page = pages.first; page < pages.end; ++page) {
      const uint64_t first = start_of(buffer, page);
      const uint64_t end = start_of(buffer, page + 1);
      if (end > held.end) {
        held = {first, start_of(buffer, std::min(pages.end, page + kLongestRun / kPage))};
        source = read(held);
      }
      // Read once: another thread may be filling its other end.
      fetch(copy.data(), source + (first - held.first), end - first);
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
