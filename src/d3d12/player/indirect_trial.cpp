#include "d3d12/player/indirect_trial.h"

#include "base/error.h"
#include "d3d12/player/barriers.h"
#include "d3d12/player/own_root_signature.h"
#include "shaders/indirect_trial.h"

namespace fp {

bool obeys_indirect_bindings(ID3D12Device* device) {
  HiddenReferences hidden{0};
  const Gpu gpu(device, hidden);
  const Owned<ID3D12RootSignature> root = make_own_root_signature(gpu);
  const D3D12_COMPUTE_PIPELINE_STATE_DESC shader{
      root.get(),
      {shaders::indirect_trial_keep_constant, sizeof shaders::indirect_trial_keep_constant}};
  Com<ID3D12PipelineState> pipeline;
  check(device->CreateComputePipelineState(&shader, pipeline.iid(), pipeline.out()),
        "making a pipeline");

  // The constant, then the groups.
  constexpr std::array<uint32_t, 4> kCommand{7, 1, 1, 1};
  const std::array<D3D12_INDIRECT_ARGUMENT_DESC, 2> arguments{
      {{.Type = D3D12_INDIRECT_ARGUMENT_TYPE_CONSTANT, .Constant = {kOwnConstants, 0, 1}},
       {.Type = D3D12_INDIRECT_ARGUMENT_TYPE_DISPATCH}}};
  const D3D12_COMMAND_SIGNATURE_DESC layout{sizeof kCommand, arguments.size(), arguments.data()};
  Com<ID3D12CommandSignature> signature;
  // A runtime that says what it cannot do has no need of the trial.
  if (FAILED(device->CreateCommandSignature(&layout, root.get(), signature.iid(), signature.out())))
    return true;

  const auto command = gpu.make_buffer(D3D12_HEAP_TYPE_UPLOAD, sizeof kCommand);
  std::memcpy(map_buffer(command.get(), &kNoBytes), kCommand.data(), sizeof kCommand);
  command->Unmap(0, nullptr);
  const auto output =
      gpu.make_buffer(D3D12_HEAP_TYPE_DEFAULT, kWord, D3D12_RESOURCE_FLAG_ALLOW_UNORDERED_ACCESS);
  const auto readback = gpu.make_buffer(D3D12_HEAP_TYPE_READBACK, kWord);

  const OwnList own(gpu, D3D12_COMMAND_LIST_TYPE_DIRECT);
  own.list->SetComputeRootSignature(root.get());
  own.list->SetPipelineState(pipeline.get());
  own.list->SetComputeRoot32BitConstant(kOwnConstants, 0, 0);
  own.list->SetComputeRootUnorderedAccessView(kOwnOutput, output->GetGPUVirtualAddress());
  own.list->ExecuteIndirect(signature.get(), 1, command.get(), 0, nullptr, 0);
  Barriers barriers;
  barriers.add(output.get(), 0, D3D12_RESOURCE_STATE_UNORDERED_ACCESS,
               D3D12_RESOURCE_STATE_COPY_SOURCE);
  barriers.flush(own.list.get());
  own.list->CopyBufferRegion(readback.get(), 0, output.get(), 0, kWord);
  check(own.list->Close(), "closing a command list");

  const D3D12_COMMAND_QUEUE_DESC direct{D3D12_COMMAND_LIST_TYPE_DIRECT};
  Com<ID3D12CommandQueue> queue;
  Com<ID3D12Fence> fence;
  check(device->CreateCommandQueue(&direct, queue.iid(), queue.out()), "making a queue");
  check(device->CreateFence(0, D3D12_FENCE_FLAG_NONE, fence.iid(), fence.out()), "making a fence");
  ID3D12CommandList* const closed = own.list.get();
  queue->ExecuteCommandLists(1, &closed);
  check(queue->Signal(fence.get(), 1), "signalling a fence");
  if (!wait_for_fence(fence.get(), 1, std::chrono::minutes(1)))
    runtime_failed("this runtime did not finish a single ExecuteIndirect");
  return read_mapped(readback.get(), 0, kWord)[0] == kCommand[0];
}

}  // namespace fp
