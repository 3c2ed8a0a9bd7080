#include "d3d12/record/descriptor_shadow.h"

#include <algorithm>
#include <cstring>
#include <mutex>

namespace fp::record {
namespace {

struct Slots {
  DescriptorHeap* heap = nullptr;
  Descriptor* first = nullptr;
  uint32_t count = 0;  // Up to the heap's end.
};

// The program keeps a heap alive while it uses its handles.
Slots find_slots(Object& device, D3D12_DESCRIPTOR_HEAP_TYPE type,
                 D3D12_CPU_DESCRIPTOR_HANDLE handle) {
  Device& owner = *device.as<Device>();
  if (static_cast<uint32_t>(type) >= owner.heaps.size()) return {};
  const std::lock_guard lock(owner.heaps_lock);
  const auto& heaps = owner.heaps[type];
  const auto next = std::ranges::upper_bound(heaps, handle.ptr, {}, &DescriptorHeap::cpu_start);
  if (next == heaps.begin()) return {};
  DescriptorHeap& heap = **std::prev(next);
  const uint64_t index = (handle.ptr - heap.cpu_start) / heap.info.increment;
  if (index >= heap.info.desc.NumDescriptors) return {};
  return {&heap, &heap.slots[index], static_cast<uint32_t>(heap.info.desc.NumDescriptors - index)};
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
  // Pages that the program never writes take no memory.
  // NOLINTNEXTLINE(*-no-malloc)
  void* zeroes = std::calloc(info.desc.NumDescriptors + size_t{1}, sizeof(Descriptor));
  if (!zeroes) throw std::bad_alloc();
  heap.slots.reset(static_cast<Descriptor*>(zeroes));
}

void start_shadow(Object& device, DescriptorHeap& heap) {
  Device& owner = *device.as<Device>();
  const std::lock_guard lock(owner.heaps_lock);
  auto& heaps = owner.heaps.at(heap.info.desc.Type);
  heaps.insert(std::ranges::upper_bound(heaps, heap.cpu_start, {}, &DescriptorHeap::cpu_start),
               &heap);
}

void end_shadow(Object& device, DescriptorHeap& heap) noexcept {
  Device& owner = *device.as<Device>();
  const std::lock_guard lock(owner.heaps_lock);
  std::erase(owner.heaps[heap.info.desc.Type], &heap);
}

Descriptor read_slot(DescriptorHeap& heap, uint32_t index) noexcept {
  const std::lock_guard lock(heap.lock);
  return heap.slots[index];
}

ObjectId heap_of_handle(Object& device, uint64_t gpu_handle) noexcept {
  Device& owner = *device.as<Device>();
  const std::lock_guard lock(owner.heaps_lock);
  for (const auto type :
       {D3D12_DESCRIPTOR_HEAP_TYPE_CBV_SRV_UAV, D3D12_DESCRIPTOR_HEAP_TYPE_SAMPLER}) {
    for (const DescriptorHeap* heap : owner.heaps[type]) {
      if (heap->info.gpu_start && heap->info.index_of(gpu_handle)) return heap->info.id;
    }
  }
  return ObjectId::None;
}

void write_descriptor(Object& device, D3D12_DESCRIPTOR_HEAP_TYPE type,
                      D3D12_CPU_DESCRIPTOR_HANDLE handle, const Descriptor& descriptor) noexcept {
  const Slots slots = find_slots(device, type, handle);
  if (!slots.heap) return;
  const std::lock_guard lock(slots.heap->lock);
  *slots.first = descriptor;
}

Descriptor read_descriptor(Object& device, D3D12_DESCRIPTOR_HEAP_TYPE type,
                           D3D12_CPU_DESCRIPTOR_HANDLE handle) noexcept {
  const Slots slots = find_slots(device, type, handle);
  return slots.heap ? *slots.first : Descriptor{};
}

void copy_descriptors(Object& device, D3D12_DESCRIPTOR_HEAP_TYPE type, uint32_t count,
                      D3D12_CPU_DESCRIPTOR_HANDLE to, D3D12_CPU_DESCRIPTOR_HANDLE from) noexcept {
  const Slots target = find_slots(device, type, to);
  const Slots source = find_slots(device, type, from);
  if (!target.heap || !source.heap) return;
  const std::lock_guard lock(target.heap->lock);
  std::memmove(target.first, source.first,
               std::min({count, target.count, source.count}) * sizeof(Descriptor));
}

}  // namespace fp::record
