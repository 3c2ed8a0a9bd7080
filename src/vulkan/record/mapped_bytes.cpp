#include "vulkan/record/mapped_bytes.h"

#include "vulkan/interpret/resources.h"

namespace fp::vk {
namespace {

constexpr uint64_t kComparedBytes = 4096;

}  // namespace

MappedBytes::Place::Place(const Object& buffer, uint64_t first)
    : memory(buffer.place.memory->id),
      memory_size(buffer.place.memory->as<VkMemoryAllocateInfo>()->allocationSize),
      first(buffer.place.offset + first) {}

MappedBytes::Memory& MappedBytes::memory_at(const Place& place) {
  Memory& memory = all_[place.memory];
  if (!memory.bytes) memory.bytes = zeroed_array<uint8_t>(place.memory_size);
  return memory;
}

std::vector<Range> MappedBytes::changes(const Place& place, ByteView bytes) {
  Memory& memory = memory_at(place);
  std::vector<Range> runs;
  for (uint64_t first = 0; first < bytes.size(); first += kComparedBytes) {
    const ByteView page = bytes.subspan(first, std::min(kComparedBytes, bytes.size() - first));
    const uint64_t start = place.first + first;
    if (memory.known.holds({start, start + page.size()}) &&
        std::memcmp(&memory.bytes[start], page.data(), page.size()) == 0)
      continue;
    if (runs.empty() || runs.back().end != first) runs.push_back({first, first});
    runs.back().end += page.size();
    std::ranges::copy(page, &memory.bytes[start]);
  }
  memory.known.add({place.first, place.first + bytes.size()});
  return runs;
}

void MappedBytes::set(const Place& place, ByteView bytes) {
  Memory& memory = memory_at(place);
  std::ranges::copy(bytes, &memory.bytes[place.first]);
  memory.known.add({place.first, place.first + bytes.size()});
}

void MappedBytes::forget(const Place& place, uint64_t size) {
  memory_at(place).known.remove({place.first, place.first + size});
}

}  // namespace fp::vk
