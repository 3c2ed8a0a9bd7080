#include "game/hard_cases.h"

#include <bit>
#include <cstring>

#include "game/pipelines.h"

namespace fp::bench {
namespace {

struct Command {
  D3D12_VERTEX_BUFFER_VIEW vertices;
  D3D12_DRAW_ARGUMENTS draw;
};

}  // namespace

WrittenCommands::WrittenCommands(const Gpu& gpu, const Mesh& mesh, uint32_t count) : count_(count) {
  if (count == 0) return;
  const D3D12_INDIRECT_ARGUMENT_DESC arguments[] = {
      {D3D12_INDIRECT_ARGUMENT_TYPE_VERTEX_BUFFER_VIEW}, {D3D12_INDIRECT_ARGUMENT_TYPE_DRAW}};
  const D3D12_COMMAND_SIGNATURE_DESC desc{sizeof(Command), std::size(arguments), arguments};
  check(gpu.device()->CreateCommandSignature(&desc, nullptr, signature_.iid(), signature_.out()),
        "making a command signature");
  source_ = gpu.make_upload_buffer(sizeof(Command));
  const Command command{mesh.vertices, {.VertexCountPerInstance = 3, .InstanceCount = 1}};
  std::memcpy(map(source_.get()), &command, sizeof command);
  written_ = gpu.make_committed(D3D12_HEAP_TYPE_DEFAULT, describe_buffer(sizeof command),
                                D3D12_RESOURCE_STATE_COMMON);
}

void WrittenCommands::record(ID3D12GraphicsCommandList* list) const {
  for (uint32_t index = 0; index < count_; ++index) {
    const auto before =
        index == 0 ? D3D12_RESOURCE_STATE_COMMON : D3D12_RESOURCE_STATE_INDIRECT_ARGUMENT;
    transition(list, written_.get(), before, D3D12_RESOURCE_STATE_COPY_DEST);
    list->CopyResource(written_.get(), source_.get());
    transition(list, written_.get(), D3D12_RESOURCE_STATE_COPY_DEST,
               D3D12_RESOURCE_STATE_INDIRECT_ARGUMENT);
    list->SetGraphicsRoot32BitConstant(
        kTint, std::bit_cast<UINT>(1.0F / static_cast<float>(index + 1)), 0);
    list->ExecuteIndirect(signature_.get(), 1, written_.get(), 0, nullptr, 0);
  }
}

SharedTargets::SharedTargets(const Gpu& gpu, uint32_t count) {
  if (count == 0) return;
  constexpr uint32_t kInPlace = 8, kSide = 16;
  constexpr uint64_t kStep = D3D12_DEFAULT_RESOURCE_PLACEMENT_ALIGNMENT;
  const D3D12_HEAP_DESC heap{(count / kInPlace + 1) * kStep,
                             {D3D12_HEAP_TYPE_DEFAULT},
                             0,
                             D3D12_HEAP_FLAG_ALLOW_ONLY_RT_DS_TEXTURES};
  check(gpu.device()->CreateHeap(&heap, heap_.iid(), heap_.out()), "making a heap");
  views_ = gpu.make_descriptors({D3D12_DESCRIPTOR_HEAP_TYPE_RTV, count});
  const D3D12_RESOURCE_DESC desc =
      describe_texture(kTargetFormats[0], kSide, kSide, D3D12_RESOURCE_FLAG_ALLOW_RENDER_TARGET);
  for (uint32_t index = 0; index < count; ++index) {
    Com<ID3D12Resource>& made = targets_.emplace_back();
    check(gpu.device()->CreatePlacedResource(heap_.get(), index / kInPlace * kStep, &desc,
                                             D3D12_RESOURCE_STATE_RENDER_TARGET, nullptr,
                                             made.iid(), made.out()),
          "making a target");
    gpu.device()->CreateRenderTargetView(made.get(), nullptr, views_.cpu(index));
  }
}

void SharedTargets::record(ID3D12GraphicsCommandList* list) const {
  constexpr float kWhite[] = {1, 1, 1, 1};
  for (size_t index = 0; index < targets_.size(); ++index) {
    take_memory(list, targets_[index].get());
    list->ClearRenderTargetView(views_.cpu(index), kWhite, 0, nullptr);
  }
}

}  // namespace fp::bench
