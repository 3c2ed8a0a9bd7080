#include "d3d12/record/descriptor_shadow.h"

#include <algorithm>
#include <memory>

namespace fp::record {
namespace {

// Only a heap's start plus a multiple of the increment is promised to be its own, so the handles of
// two heaps may be interleaved.
[[gnu::cold]] std::span<ShadowSlot> find_interleaved_slots(const HeapIndex& heaps,
                                                           uint64_t handle) {
  std::span<ShadowSlot> slots;
  heaps.any_of([&](const DescriptorHeap& heap) {
    const auto index =
        DescriptorHeapInfo{
            .desc = heap.info.desc, .gpu_start = heap.cpu_start, .increment = heap.info.increment}
            .index_of(handle);
    if (index) slots = {heap.slots + *index, heap.slots + heap.info.desc.NumDescriptors};
    return index.has_value();
  });
  return slots;
}

// From the handle's slot to its heap's end. The program keeps a heap alive while it uses its
// handles.
[[gnu::always_inline]] inline std::span<ShadowSlot> find_slots(Object& device,
                                                               D3D12_DESCRIPTOR_HEAP_TYPE type,
                                                               D3D12_CPU_DESCRIPTOR_HANDLE handle) {
  const HeapIndex& heaps = device.as<Device>()->heaps[type];
  if (const DescriptorHeap* heap = heaps.find(handle.ptr)) [[likely]] {
    const uint64_t offset = handle.ptr - heap->cpu_start;
    const uint64_t index = offset * heap->reciprocal >> 32;
    if (index * heap->info.increment == offset) [[likely]] {
      return {heap->slots + index, heap->slots + heap->info.desc.NumDescriptors};
    }
  }
  return find_interleaved_slots(heaps, handle.ptr);
}

}  // namespace

void make_shadow(Object& device, ID3D12DescriptorHeap* real, DescriptorHeap& heap) {
  DescriptorHeapInfo& info = heap.info;
  real->GetDesc(&info.desc);
  info.increment = std::max<UINT>(
      device.real_as<ID3D12Device>()->GetDescriptorHandleIncrementSize(info.desc.Type), 1);
  D3D12_CPU_DESCRIPTOR_HANDLE cpu{};
  heap.cpu_start = real->GetCPUDescriptorHandleForHeapStart(&cpu)->ptr;
  if (info.desc.Flags & D3D12_DESCRIPTOR_HEAP_FLAG_SHADER_VISIBLE) {
    D3D12_GPU_DESCRIPTOR_HANDLE gpu{};
    info.gpu_start = real->GetGPUDescriptorHandleForHeapStart(&gpu)->ptr;
  }
  heap.reciprocal = ((uint64_t{1} << 32) + info.increment - 1) / info.increment;
  // Pages that the program never writes take no memory.
  size_t size = (info.desc.NumDescriptors + size_t{1}) * sizeof(ShadowSlot);
  void* zeroes = std::calloc(size, 1);  // NOLINT(*-no-malloc)
  if (!zeroes) throw std::bad_alloc();
  heap.memory.reset(zeroes);
  heap.slots = static_cast<ShadowSlot*>(std::align(alignof(ShadowSlot), 1, zeroes, size));
}

void start_shadow(Object& device, DescriptorHeap& heap) {
  const uint64_t size = uint64_t{heap.info.desc.NumDescriptors} * heap.info.increment;
  device.as<Device>()
      ->heaps.at(heap.info.desc.Type)
      .add({heap.cpu_start, heap.cpu_start + size}, &heap);
}

void end_shadow(Object& device, DescriptorHeap& heap) noexcept {
  device.as<Device>()->heaps[heap.info.desc.Type].remove(&heap);
}

Descriptor read_slot(DescriptorHeap& heap, uint32_t index) noexcept {
  return heap.slots[index].read();
}

ObjectId heap_of_handle(Object& device, uint64_t gpu_handle) noexcept {
  ObjectId id = ObjectId::None;
  const auto holds_it = [&](const DescriptorHeap& heap) {
    if (heap.info.gpu_start && heap.info.index_of(gpu_handle)) id = heap.info.id;
    return id != ObjectId::None;
  };
  const auto& heaps = device.as<Device>()->heaps;
  if (!heaps[D3D12_DESCRIPTOR_HEAP_TYPE_CBV_SRV_UAV].any_of(holds_it))
    heaps[D3D12_DESCRIPTOR_HEAP_TYPE_SAMPLER].any_of(holds_it);
  return id;
}

void write_descriptor(Object& device, D3D12_DESCRIPTOR_HEAP_TYPE type,
                      D3D12_CPU_DESCRIPTOR_HANDLE handle, const Descriptor& descriptor) noexcept {
  if (const auto slots = find_slots(device, type, handle); !slots.empty())
    slots[0].write(descriptor);
}

Descriptor read_descriptor(Object& device, D3D12_DESCRIPTOR_HEAP_TYPE type,
                           D3D12_CPU_DESCRIPTOR_HANDLE handle) noexcept {
  const auto slots = find_slots(device, type, handle);
  return slots.empty() ? Descriptor{} : slots[0].read();
}

void copy_descriptors(Object& device, D3D12_DESCRIPTOR_HEAP_TYPE type, uint32_t count,
                      D3D12_CPU_DESCRIPTOR_HANDLE to, D3D12_CPU_DESCRIPTOR_HANDLE from) noexcept {
  const auto target = find_slots(device, type, to);
  const auto source = find_slots(device, type, from);
  const size_t copied = std::min({size_t{count}, target.size(), source.size()});
  for (size_t i = 0; i < copied; ++i) target[i].copy(source[i]);
}

}  // namespace fp::record
