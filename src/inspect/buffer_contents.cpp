#include "inspect/buffer_contents.h"

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "format/spool.h"

namespace fp {
namespace {

constexpr uint64_t kMostCachedBytes = 256 * kMiB;

}  // namespace

bool BufferBytes::holds(uint64_t offset, uint64_t size) const {
  if (offset > known.size() || size > known.size() - offset) return false;
  const auto first = known.begin() + static_cast<ptrdiff_t>(offset);
  return std::all_of(first, first + static_cast<ptrdiff_t>(size), std::identity());
}

BufferBytes all_known(Bytes bytes) {
  std::vector known(bytes.size(), true);
  return {.bytes = std::move(bytes), .known = std::move(known)};
}

const Bytes& BufferContents::blob(const std::string& hash) {
  if (const auto known = blobs_.find(hash); known != blobs_.end()) return known->second;
  if (cached_bytes_ > kMostCachedBytes) {
    blobs_.clear();
    cached_bytes_ = 0;
  }
  Bytes bytes = origins_.file().blob(hash);
  cached_bytes_ += bytes.size();
  return blobs_[hash] = std::move(bytes);
}

BufferBytes BufferContents::at(Moment moment, ObjectId buffer, uint64_t start, uint64_t size) {
  const MemoryPlace& place = origins_.place_of(buffer);
  if (!place.is_buffer) {
    bad_input("resource {} is a texture, not a buffer", buffer);
  }
  size = start < place.size ? std::min(size, place.size - start) : 0;
  if (size > kLargestBlob) bad_input("{} bytes cannot be read at once; ask for fewer", size);
  BufferBytes result{.bytes = Bytes(size), .known = std::vector(size, false)};
  std::map<uint64_t, const ResourceChange*> missing;
  for (const Origin& origin : origins_.trace(moment, buffer, start, size)) {
    if (origin.missing) missing[origin.missing->event] = origin.missing;
    if (!origin.copy) continue;
    const Bytes& bytes = blob(origin.copy->blob);
    if (bytes.size() != origin.copy->end - origin.copy->start) {
      file_is_damaged(origins_.file().path().string(),
                      text("blob {} has the wrong size", origin.copy->blob));
    }
    std::copy_n(bytes.data() + origin.from, origin.count, result.bytes.data() + origin.at);
    std::fill_n(result.known.begin() + static_cast<ptrdiff_t>(origin.at), origin.count, true);
  }
  for (const auto& [event, write] : missing) result.missing.push_back(*write);
  if (redo_ && !missing.empty())
    add_redone(moment, {.resource = buffer, .first = start, .count = size}, result);
  return result;
}

void BufferContents::add_redone(Moment moment, const Region& region, BufferBytes& into) {
  Redone<PartlyKnown> redone = redo_->bytes(moment, region);
  if (!redone.value) return;
  into.bytes = std::move(redone.value->bytes);
  for (const auto& [first, size] : redone.value->known)
    std::fill_n(into.known.begin() + static_cast<ptrdiff_t>(first), size, true);
  into.provenance = std::move(redone.provenance);
  if (redone.why_unknown.empty()) into.missing.clear();
}

}  // namespace fp
