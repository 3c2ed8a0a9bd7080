#include "d3d12/player/sieve.h"

#include <cstring>

#include "base/error.h"
#include "d3d12/plan/sifting.h"
#include "d3d12/player/barriers.h"
#include "d3d12/player/own_root_signature.h"
#include "shaders/sift.h"

namespace fp {
namespace {

constexpr uint32_t kGroupsInRow = 1024;

uint64_t bytes_of_marks(uint64_t compared) {
  return (compared / kSiftGrain + 1) * sizeof(uint32_t);
}

}  // namespace

Sieve::Sieve(const Gpu& gpu, uint64_t size)
    : size_(size),
      root_signature_(make_own_root_signature(gpu)),
      before_(gpu.make_buffer(D3D12_HEAP_TYPE_DEFAULT, size + bytes_of_marks(size),
                              D3D12_RESOURCE_FLAG_ALLOW_UNORDERED_ACCESS)),
      after_(gpu.make_buffer(D3D12_HEAP_TYPE_DEFAULT, size)),
      readback_(gpu.make_buffer(D3D12_HEAP_TYPE_READBACK, bytes_of_marks(size))) {
  const D3D12_COMPUTE_PIPELINE_STATE_DESC desc{
      root_signature_.get(), {shaders::sift_compare, sizeof shaders::sift_compare}};
  pipeline_ = gpu.make<ID3D12PipelineState>(
      "making the pipeline for sifting", [&](const IID& iid, void** out) {
        return gpu.device()->CreateComputePipelineState(&desc, iid, out);
      });
}

void Sieve::compare(ID3D12GraphicsCommandList* list, uint64_t bytes) {
  const auto grains = static_cast<uint32_t>(bytes / kSiftGrain);
  marks_.resize(grains + 1);
  const std::array constants{grains, static_cast<uint32_t>(size_), ++mark_};
  list->SetComputeRootSignature(root_signature_.get());
  list->SetPipelineState(pipeline_.get());
  list->SetComputeRoot32BitConstants(kOwnConstants, constants.size(), constants.data(), 0);
  list->SetComputeRootShaderResourceView(kOwnSource, after_->GetGPUVirtualAddress());
  list->SetComputeRootUnorderedAccessView(kOwnOutput, before_->GetGPUVirtualAddress());
  list->Dispatch(kGroupsInRow, grains / kGroupsInRow + 1, 1);
  Barriers barriers;
  barriers.add(before(), 0, D3D12_RESOURCE_STATE_UNORDERED_ACCESS,
               D3D12_RESOURCE_STATE_COPY_SOURCE);
  barriers.flush(list);
  list->CopyBufferRegion(readback_.get(), 0, before(), size_, bytes_of_marks(bytes));
}

void Sieve::read_marks() {
  const Bytes bytes = read_mapped(readback_.get(), 0, marks_.size() * sizeof(uint32_t));
  std::memcpy(marks_.data(), bytes.data(), bytes.size());
  if (marks_.back() != mark_) runtime_failed("the GPU did not compare the outputs");
}

Range Sieve::differing(Range bytes) const {
  Range found;
  for (uint64_t at = bytes.first; at < bytes.end; at += kSiftGrain) {
    if (marks_[at / kSiftGrain] != mark_) continue;
    if (found.empty()) found.first = at - bytes.first;
    found.end = std::min(at + kSiftGrain, bytes.end) - bytes.first;
  }
  return found;
}

}  // namespace fp
