#include "cpu/storage.h"

#include <algorithm>

#include "base/error.h"

namespace fp::cpu {

// The system gives pages only as they are used.
Storage::Storage(uint64_t size)
    : size_(size),
      bytes_(static_cast<uint8_t*>(std::calloc(std::max<uint64_t>(size, 1), 1)), std::free) {
  if (!bytes_) unknowable("there is no memory for a resource of {}", size_text(size));
}

void Storage::promise(Range range, Fetch fetch) {
  promised_.set({range.first, std::min(range.end, size_)},
                {std::make_shared<Fetch>(std::move(fetch)), range.first});
  is_foreign = true;
}

void Storage::put(uint64_t first, ByteView bytes) {
  if (first > size_ || bytes.size() > size_ - first)
    bad_input("the capture is damaged: some bytes do not fit their resource");
  promised_.erase({first, first + bytes.size()});
  std::ranges::copy(bytes, bytes_.get() + first);
}

void Storage::fetch(Range range) {
  // As much as one chunk of a file.
  constexpr uint64_t kGrain = 256 * 1024;
  while (!promised_.overlapping(range).empty()) {
    const auto [run, promise] = promised_.overlapping(range).front();
    const uint64_t first =
        std::max(run.first, promise.first + (std::max(range.first, run.first) - promise.first) /
                                                kGrain * kGrain);
    const uint64_t end = std::min(
        run.end, promise.first + align_up(std::min(range.end, run.end) - promise.first, kGrain));
    Bytes bytes = (*promise.fetch)(first - promise.first, end - first);
    bytes.resize(end - first);
    put(first, bytes);
  }
}

}  // namespace fp::cpu
