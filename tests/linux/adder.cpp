// A Linux program for vkd3d-proton. It adds 1, 20 and 300 to four words, with the shader whose file
// its argument names, asks for a capture of the second addition, and prints the first word.
#include <frameproof.h>

#include <cstdio>
#include <fstream>
#include <iterator>
#include <string>

#include "d3d12/api/direct3d.h"

namespace {

void ok(HRESULT result) {
  if (FAILED(result)) std::exit(1);
}

ID3D12RootSignature* make_signature(ID3D12Device* device) {
  const D3D12_ROOT_PARAMETER parameters[] = {
      {.ParameterType = D3D12_ROOT_PARAMETER_TYPE_32BIT_CONSTANTS, .Constants = {0, 0, 4}},
      {.ParameterType = D3D12_ROOT_PARAMETER_TYPE_UAV, .Descriptor = {1}}};
  const D3D12_ROOT_SIGNATURE_DESC desc{2, parameters};
  ID3DBlob* blob = nullptr;
  ok(D3D12SerializeRootSignature(&desc, D3D_ROOT_SIGNATURE_VERSION_1, &blob, nullptr));
  ID3D12RootSignature* signature = nullptr;
  ok(device->CreateRootSignature(0, blob->GetBufferPointer(), blob->GetBufferSize(),
                                 IID_PPV_ARGS(&signature)));
  return signature;
}

// The CPU can read it, and it starts as zeroes.
ID3D12Resource* make_words(ID3D12Device* device) {
  const D3D12_HEAP_PROPERTIES memory{D3D12_HEAP_TYPE_CUSTOM, D3D12_CPU_PAGE_PROPERTY_WRITE_BACK,
                                     D3D12_MEMORY_POOL_L0};
  const D3D12_RESOURCE_DESC desc{.Dimension = D3D12_RESOURCE_DIMENSION_BUFFER,
                                 .Width = 16,
                                 .Height = 1,
                                 .DepthOrArraySize = 1,
                                 .MipLevels = 1,
                                 .SampleDesc = {1, 0},
                                 .Layout = D3D12_TEXTURE_LAYOUT_ROW_MAJOR,
                                 .Flags = D3D12_RESOURCE_FLAG_ALLOW_UNORDERED_ACCESS};
  ID3D12Resource* words = nullptr;
  ok(device->CreateCommittedResource(&memory, D3D12_HEAP_FLAG_NONE, &desc,
                                     D3D12_RESOURCE_STATE_COMMON, nullptr, IID_PPV_ARGS(&words)));
  words->SetName(u"wörds");
  return words;
}

}  // namespace

int main(int count, char** arguments) {
  if (count != 2) return 2;
  std::ifstream file(arguments[1], std::ios::binary);
  const std::string shader(std::istreambuf_iterator<char>(file), {});

  ID3D12Device* device = nullptr;
  ID3D12PipelineState* pipeline = nullptr;
  ID3D12CommandQueue* queue = nullptr;
  ID3D12CommandAllocator* allocator = nullptr;
  ID3D12Fence* fence = nullptr;
  ok(D3D12CreateDevice(nullptr, D3D_FEATURE_LEVEL_11_0, IID_PPV_ARGS(&device)));
  ID3D12Resource* const words = make_words(device);
  const D3D12_COMPUTE_PIPELINE_STATE_DESC state{make_signature(device),
                                                {shader.data(), shader.size()}};
  const D3D12_COMMAND_QUEUE_DESC direct{D3D12_COMMAND_LIST_TYPE_DIRECT};
  ok(device->CreateComputePipelineState(&state, IID_PPV_ARGS(&pipeline)));
  ok(device->CreateCommandQueue(&direct, IID_PPV_ARGS(&queue)));
  ok(device->CreateCommandAllocator(direct.Type, IID_PPV_ARGS(&allocator)));
  ok(device->CreateFence(0, D3D12_FENCE_FLAG_NONE, IID_PPV_ARGS(&fence)));

  const auto add = [&](uint32_t value) {
    ID3D12GraphicsCommandList* list = nullptr;
    ok(device->CreateCommandList(0, direct.Type, allocator, pipeline, IID_PPV_ARGS(&list)));
    list->SetComputeRootSignature(state.pRootSignature);
    list->SetComputeRoot32BitConstant(0, value, 0);
    list->SetComputeRootUnorderedAccessView(1, words->GetGPUVirtualAddress());
    list->Dispatch(1, 1, 1);
    ok(list->Close());
    ID3D12CommandList* const closed = list;
    queue->ExecuteCommandLists(1, &closed);
    ok(queue->Signal(fence, value));
    ok(fence->SetEventOnCompletion(value, nullptr));
  };
  add(1);
  const bool began = frameproof_begin_capture();
  add(20);
  if (began) frameproof_end_capture();
  add(300);

  void* mapped = nullptr;
  ok(words->Map(0, nullptr, &mapped));
  std::printf("%u\n", *static_cast<uint32_t*>(mapped));
}
