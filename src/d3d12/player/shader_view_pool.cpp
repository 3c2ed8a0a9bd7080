#include "d3d12/player/shader_view_pool.h"

namespace fp {

std::shared_ptr<const ShaderViewPool::Slot> ShaderViewPool::take() {
  std::unique_lock lock(mutex_);
  if (idle_.empty()) add_heap();
  const Slot* const slot = idle_.back().release();
  idle_.pop_back();
  lock.unlock();
  return {slot, [this](const Slot* dropped) {
            const std::scoped_lock relock(mutex_);
            idle_.emplace_back(dropped);
          }};
}

void ShaderViewPool::add_heap() {
  constexpr D3D12_DESCRIPTOR_HEAP_DESC kDesc{.Type = D3D12_DESCRIPTOR_HEAP_TYPE_CBV_SRV_UAV,
                                             .NumDescriptors = 1024,
                                             .Flags = D3D12_DESCRIPTOR_HEAP_FLAG_SHADER_VISIBLE};
  heaps_.push_back(gpu_.make_descriptor_heap(kDesc));
  Slot slot{.heap = heaps_.back().get()};
  slot.heap->GetCPUDescriptorHandleForHeapStart(&slot.cpu);
  slot.heap->GetGPUDescriptorHandleForHeapStart(&slot.gpu);
  const UINT step = gpu_.device()->GetDescriptorHandleIncrementSize(kDesc.Type);
  for (UINT index = 0; index < kDesc.NumDescriptors; ++index) {
    idle_.push_back(std::make_unique<const Slot>(slot));
    slot.cpu.ptr += step;
    slot.gpu.ptr += step;
  }
}

}  // namespace fp
