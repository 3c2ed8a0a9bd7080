#include "d3d12/player/breadcrumbs.h"

#include <numeric>

#include "d3d12/api/calls.h"

namespace fp {
namespace {

constexpr uint32_t kRunOfNumbers = 16384;

uint32_t* mapped_words(ID3D12Resource* buffer) {
  return reinterpret_cast<uint32_t*>(map_buffer(buffer, nullptr));
}

}  // namespace

Breadcrumbs::Breadcrumbs(const Gpu& gpu, D3D12_COMMAND_LIST_TYPE type)
    : gpu_(gpu),
      buffer_(gpu.make_buffer(D3D12_HEAP_TYPE_READBACK, sizeof(uint32_t))),
      mark_(mapped_words(buffer_.get())) {
  *mark_ = 0;
  D3D12_FEATURE_DATA_D3D12_OPTIONS3 options{};
  gpu.device()->CheckFeatureSupport(D3D12_FEATURE_D3D12_OPTIONS3, &options, sizeof options);
  immediate_ = (options.WriteBufferImmediateSupportFlags & (1 << type)) != 0;
}

void Breadcrumbs::mark(ID3D12GraphicsCommandList* list, const Action& action) {
  if (!is_gpu_work(action.kind) || action.scope.place == Scope::Place::BetweenPasses) return;
  const uint32_t number = action.number;
  if (const auto newer = immediate_ ? query<ID3D12GraphicsCommandList2>(list)
                                    : Com<ID3D12GraphicsCommandList2>()) {
    const D3D12_WRITEBUFFERIMMEDIATE_PARAMETER write{buffer_->GetGPUVirtualAddress(), number + 1};
    const D3D12_WRITEBUFFERIMMEDIATE_MODE mode = D3D12_WRITEBUFFERIMMEDIATE_MODE_MARKER_OUT;
    newer->WriteBufferImmediate(1, &write, &mode);
  } else if (!action.state.is_predicated() && action.scope.place == Scope::Place::Outside) {
    copy_mark(list, number + 1);
  }
}

void Breadcrumbs::copy_mark(ID3D12GraphicsCommandList* list, uint32_t value) {
  const uint32_t first = value / kRunOfNumbers * kRunOfNumbers;
  Owned<ID3D12Resource>& run = numbers_[first];
  if (!run) {
    run = gpu_.make_buffer(D3D12_HEAP_TYPE_UPLOAD, kRunOfNumbers * sizeof value);
    uint32_t* const words = mapped_words(run.get());
    std::iota(words, words + kRunOfNumbers, first);
    run->Unmap(0, nullptr);
  }
  list->CopyBufferRegion(buffer_.get(), 0, run.get(), (value - first) * sizeof value, sizeof value);
}

}  // namespace fp
