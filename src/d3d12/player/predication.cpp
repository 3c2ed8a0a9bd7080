#include "d3d12/player/predication.h"

#include <utility>

#include "d3d12/player/barriers.h"

namespace fp {

void Predication::set(ID3D12GraphicsCommandList* list, const api::list::SetPredication& call,
                      const Copy* copy) {
  if (!copy || !call.pBuffer) {
    current_ = call;
    list->SetPredication(call.pBuffer, call.AlignedBufferOffset, call.Operation);
    return;
  }
  suspend(list);
  constexpr uint64_t kBufferBytes = D3D12_DEFAULT_RESOURCE_PLACEMENT_ALIGNMENT;
  if (!values_ || used_ == kBufferBytes) {
    values_ = buffers_->emplace_back(gpu_->make_buffer(D3D12_HEAP_TYPE_DEFAULT, kBufferBytes));
    values_state_ = D3D12_RESOURCE_STATE_COMMON;
    used_ = 0;
  }
  move_values(list, D3D12_RESOURCE_STATE_COPY_DEST);
  const auto move_source = [&](D3D12_RESOURCE_STATES from, D3D12_RESOURCE_STATES to) {
    Barriers barriers;
    if (!copy->read_only) barriers.add(call.pBuffer, 0, from, to);
    barriers.flush(list);
  };
  move_source(copy->from, D3D12_RESOURCE_STATE_COPY_SOURCE);
  list->CopyBufferRegion(values_.get(), used_, call.pBuffer, call.AlignedBufferOffset,
                         sizeof(uint64_t));
  move_source(D3D12_RESOURCE_STATE_COPY_SOURCE, D3D12_RESOURCE_STATE_COPY_DEST);
  move_source(D3D12_RESOURCE_STATE_COPY_DEST, copy->back);
  current_ = {values_.get(), used_, call.Operation};
  used_ += sizeof(uint64_t);
  resume(list);
}

void Predication::suspend(ID3D12GraphicsCommandList* list) const {
  if (current_.pBuffer) list->SetPredication(nullptr, 0, D3D12_PREDICATION_OP_EQUAL_ZERO);
}

void Predication::resume(ID3D12GraphicsCommandList* list) {
  if (!current_.pBuffer) return;
  if (current_.pBuffer == values_.get()) move_values(list, D3D12_RESOURCE_STATE_PREDICATION);
  list->SetPredication(current_.pBuffer, current_.AlignedBufferOffset, current_.Operation);
}

void Predication::move_values(ID3D12GraphicsCommandList* list, D3D12_RESOURCE_STATES state) {
  Barriers barriers;
  barriers.add(values_.get(), 0, std::exchange(values_state_, state), state);
  barriers.flush(list);
}

}  // namespace fp
