#include "d3d12/edit/uploaded_bytes.h"

#include <algorithm>

namespace fp::edit {
namespace {

constexpr uint64_t kPage = 4096;

ObjectId memory_of(const ResourceInfo& buffer) {
  return buffer.heap == ObjectId::None ? buffer.id : buffer.heap;
}

}  // namespace

void UploadedBytes::follow(const Step& step) {
  loaded_.clear();
  if (step.kind == steps::Kind::Restart) pages_.clear();
  if (step.kind != steps::Kind::Contents) return;
  for (const Copy& copy : unpacked<steps::Contents>(step.bytes).plan.copies) {
    const TrackedResource* buffer = resources_.resource(copy.region.resource);
    if (copy.kind != CopyKind::CpuWrite || !buffer || copy.region.count > buffer->info.desc.Width)
      continue;
    const uint64_t first = buffer->info.heap_offset + copy.region.first;
    const Write write{copy.id, first, first + copy.region.count};
    for (uint64_t page = first / kPage; page * kPage < write.end; ++page) {
      std::vector<Write>& writes = pages_[{memory_of(buffer->info), page}];
      std::erase_if(writes, [&](const Write& old) {
        return write.first <= std::max(old.first, page * kPage) &&
               write.end >= std::min(old.end, (page + 1) * kPage);
      });
      writes.push_back(write);
    }
  }
}

Bytes UploadedBytes::read(const ResourceInfo& buffer, uint64_t offset, uint64_t size) {
  Bytes bytes(size);
  const uint64_t start = buffer.heap_offset + offset;
  for (uint64_t page = start / kPage; page * kPage < start + size; ++page) {
    for (const Write& write : pages_[{memory_of(buffer), page}]) {
      const auto [loaded, is_new] = loaded_.try_emplace(write.copy);
      if (is_new) loaded->second = source_.contents(write.copy).value_or(Bytes());
      const uint64_t first = std::max({start, write.first, page * kPage});
      const uint64_t end =
          std::min({start + size, write.first + loaded->second.size(), (page + 1) * kPage});
      if (first < end)
        std::copy_n(&loaded->second[first - write.first], end - first, &bytes[first - start]);
    }
  }
  return bytes;
}

}  // namespace fp::edit
