#include "d3d12/record/descriptor_shadow.h"

#include <algorithm>

namespace fp::record {
namespace {

HeapIndex& heaps_of(Object& device, D3D12_DESCRIPTOR_HEAP_TYPE type) {
  return device.as<Device>()->heaps[type];
}

// What is left of one range of a copy.
struct Run {
  std::span<Slot> slots;  // Up to its heap's end. Empty in no known heap.
  size_t count = 0;

  void skip(size_t done) {
    slots = slots.subspan(std::min(done, slots.size()));
    count -= done;
  }
};

Run run_at(HeapIndex& heaps, const DescriptorRanges& ranges, uint32_t index) {
  const size_t count = ranges.sizes ? ranges.sizes[index] : 1;
  return {count > 0 ? heaps.slots_from(ranges.starts[index].ptr) : std::span<Slot>(), count};
}

void copy_slots(std::span<Slot> to, std::span<const Slot> from, size_t count) {
  Descriptions::copy(to.data(), from.data(), std::min(count, std::min(to.size(), from.size())));
}

}  // namespace

void make_shadow(Object& device, ID3D12DescriptorHeap* real, DescriptorHeap& heap) {
  DescriptorHeapInfo& info = heap.info;
  real->GetDesc(&info.desc);
  info.increment = std::max<UINT>(
      device.real_as<ID3D12Device>()->GetDescriptorHandleIncrementSize(info.desc.Type), 1);
  D3D12_CPU_DESCRIPTOR_HANDLE cpu{};
  heap.handles.start = real->GetCPUDescriptorHandleForHeapStart(&cpu)->ptr;
  if (info.desc.Flags & D3D12_DESCRIPTOR_HEAP_FLAG_SHADER_VISIBLE) {
    D3D12_GPU_DESCRIPTOR_HANDLE gpu{};
    info.gpu_start = real->GetGPUDescriptorHandleForHeapStart(&gpu)->ptr;
  }
  heap.memory = zeroed_array<Slot>(info.desc.NumDescriptors);
  heap.slots = {heap.memory.get(), info.desc.NumDescriptors};
}

void start_shadow(Object& device, DescriptorHeap& heap) {
  descriptions().add_heap(heap.slots);
  device.as<Device>()->heaps.at(heap.info.desc.Type).add(heap);
}

void end_shadow(Object& device, DescriptorHeap& heap) noexcept {
  heaps_of(device, heap.info.desc.Type).remove(heap);
  descriptions().remove_heap(heap.slots);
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

HeapIndex* descriptor_heaps(Object& device) noexcept { return device.as<Device>()->heaps.data(); }

void write_descriptor(Object& device, D3D12_DESCRIPTOR_HEAP_TYPE type,
                      D3D12_CPU_DESCRIPTOR_HANDLE handle, const Descriptor& descriptor) noexcept {
  if (const auto slots = heaps_of(device, type).slots_from(handle.ptr); !slots.empty())
    descriptions().write(slots[0], descriptor);
}

Descriptor read_descriptor(Object& device, D3D12_DESCRIPTOR_HEAP_TYPE type,
                           D3D12_CPU_DESCRIPTOR_HANDLE handle) noexcept {
  const auto slots = heaps_of(device, type).slots_from(handle.ptr);
  return slots.empty() ? Descriptor{}
                       : descriptions().read(slots[0].load(std::memory_order_acquire));
}

void copy_descriptors(Object& device, D3D12_DESCRIPTOR_HEAP_TYPE type, uint32_t count,
                      D3D12_CPU_DESCRIPTOR_HANDLE to, D3D12_CPU_DESCRIPTOR_HANDLE from) noexcept {
  HeapIndex& heaps = heaps_of(device, type);
  copy_slots(heaps.slots_from(to.ptr), heaps.slots_from(from.ptr), count);
  descriptions().finish_copies();
}

// The two sides may be cut differently.
void copy_descriptors(Object& device, D3D12_DESCRIPTOR_HEAP_TYPE type, const DescriptorRanges& to,
                      const DescriptorRanges& from) noexcept {
  if (!to.starts || !from.starts) return;
  HeapIndex& heaps = heaps_of(device, type);
  Run source;
  uint32_t next_source = 0;
  for (uint32_t index = 0; index < to.count; ++index) {
    for (Run target = run_at(heaps, to, index); target.count > 0;) {
      if (source.count == 0 && next_source == from.count) break;
      if (source.count == 0) source = run_at(heaps, from, next_source++);
      const size_t count = std::min(target.count, source.count);
      copy_slots(target.slots, source.slots, count);
      target.skip(count);
      source.skip(count);
    }
  }
  descriptions().finish_copies();
}

}  // namespace fp::record
