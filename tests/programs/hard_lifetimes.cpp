// Lists, objects and descriptors that outlive, or die before, what one would expect.
#include <array>

#include "containers.h"
#include "kit.h"

namespace scenes {
namespace {

SCENE(lists_from_before_the_capture) {
  const Resource words = kit.buffer("words");
  List& every_frame = kit.list();
  every_frame.dispatch(shaders::scenes_add, words, 1);
  kit.run(every_frame);
  List& never_submitted = kit.list();
  never_submitted.dispatch(shaders::scenes_add, kit.buffer("dead"), 1);
  never_submitted.close();
  List& left_open = kit.list();
  left_open.dispatch(shaders::scenes_add, words, 10);
  Kit::begin();
  left_open.dispatch(shaders::scenes_add, words, 100);
  kit.run(every_frame);
  kit.run(left_open);
  kit.run(every_frame);
  kit.end();
  for (const uint32_t sum : {2, 12, 112, 113}) expect({"output", "words", filled(sum, 4)});
}

// The pipeline that the closed list is reset with is all that its dispatch has.
void dispatch_after_reset(Kit& kit, List& list) {
  const Resource words = kit.buffer("words");
  ok(kit.device->CreateCommandAllocator(D3D12_COMMAND_LIST_TYPE_DIRECT, list.allocator.iid(),
                                        list.allocator.out()));
  ok(list->Reset(list.allocator.get(), kit.compute(shaders::scenes_add)));
  list.closed = false;
  list.set_up();
  list->SetComputeRoot32BitConstant(kArguments, 3, 0);
  list->SetComputeRootUnorderedAccessView(kWords, words->GetGPUVirtualAddress());
  list->Dispatch(1, 1, 1);
  Kit::begin();
  kit.run(list);
  kit.end();
  expect({"output", "words", filled(3, 4)});
}

SCENE(list_without_its_first_allocator) {
  List& list = kit.list();
  list.close();
  dispatch_after_reset(kit, list);
}

SCENE(list_made_closed) {
  List list{&kit};
  const HRESULT made =
      fp::query<ID3D12Device4>(kit.device.get())
          ->CreateCommandList1(0, D3D12_COMMAND_LIST_TYPE_DIRECT, D3D12_COMMAND_LIST_FLAG_NONE,
                               list.list.iid(), list.list.out());
  if (made == E_NOTIMPL) skip("this runtime has no CreateCommandList1");
  dispatch_after_reset(kit, list);
}

SCENE(addresses_reused_inside_the_frame) {
  const Resource sums = kit.buffer("sums");
  Kit::begin();
  uint32_t total = 0;
  for (uint32_t round = 1; round <= 4; ++round) {
    const D3D12_HEAP_DESC desc{
        65536, {D3D12_HEAP_TYPE_UPLOAD}, 0, D3D12_HEAP_FLAG_ALLOW_ONLY_BUFFERS};
    Com<ID3D12Heap> memory;
    ok(kit.device->CreateHeap(&desc, memory.iid(), memory.out()));
    const Resource source =
        kit.place("source", memory, buffer_desc(16), D3D12_RESOURCE_STATE_GENERIC_READ);
    write(source, Words(4, round));
    const Resource scratch = kit.buffer("scratch " + std::to_string(round), Words(4, 100 * round));
    expect({"transfer", "scratch " + std::to_string(round), filled(100 * round, 4)});
    kit.views = Heap(kit.device.get(), D3D12_DESCRIPTOR_HEAP_TYPE_CBV_SRV_UAV, true);
    kit.words_uav(kit.views.at(1), scratch);
    List& list = kit.list();
    list->SetComputeRootShaderResourceView(kSource, source->GetGPUVirtualAddress());
    list.dispatch(shaders::scenes_add_source, sums);
    expect({"output", "sums", filled(total += round, 4)});
    list->SetComputeRootDescriptorTable(kUavTable, kit.views.at(0).gpu);
    list.dispatch(shaders::scenes_add_to_table, sums);
    expect({"output", "scratch " + std::to_string(round), filled(100 * round + total, 4)});
    kit.run(list);
  }
  kit.end();
}

SCENE(tables_with_stale_slots) {
  const Resource words = kit.buffer("words");
  const Resource zeroes = kit.buffer("zeroes");
  kit.words_uav(kit.cpu_views.at(0), kit.buffer("dead"));
  kit.words_uav(kit.cpu_views.at(1), words);
  Kit::begin();
  // Slots 2 and 3 were never written.
  const std::array to{kit.views.at(10).cpu};
  const std::array from{kit.cpu_views.at(0).cpu, kit.cpu_views.at(1).cpu, kit.cpu_views.at(2).cpu,
                        kit.cpu_views.at(3).cpu};
  const UINT size = from.size();
  kit.device->CopyDescriptors(1, to.data(), &size, from.size(), from.data(), nullptr,
                              D3D12_DESCRIPTOR_HEAP_TYPE_CBV_SRV_UAV);
  List& list = kit.list();
  list->SetComputeRootDescriptorTable(kUavTable, kit.views.at(10).gpu);
  list->SetComputeRootDescriptorTable(kSrvTable, kit.views.at(12).gpu);
  list.dispatch(shaders::scenes_add_to_table, zeroes, 4);
  kit.run(list);
  kit.end();
  expect({"output", "words", filled(4, 4)});
}

SCENE(legal_nulls) {
  const Resource words = kit.buffer("words", {1, 2, 3, 4});
  const Resource unnamed =
      kit.texture("", texture_desc(D3D12_RESOURCE_FLAG_ALLOW_UNORDERED_ACCESS), kUav);
  ok(unnamed->SetPrivateData(WKPDID_D3DDebugObjectName, 0, nullptr));
  std::vector<Bytes> parts =
      parts_of(Bytes(std::begin(shaders::scenes_add), std::end(shaders::scenes_add)));
  parts.push_back(parts_of(kit.root_signature_bytes()).at(0));
  const Bytes shader = container(parts);
  const D3D12_COMPUTE_PIPELINE_STATE_DESC desc{nullptr, {shader.data(), shader.size()}};
  Com<ID3D12PipelineState> embedded;
  ok(kit.device->CreateComputePipelineState(&desc, embedded.iid(), embedded.out()));
  ok(kit.device->CreateRootSignature(0, shader.data(), shader.size(), kit.root_signature.iid(),
                                     kit.root_signature.out()));
  const D3D12_SHADER_RESOURCE_VIEW_DESC nothing{
      .Format = DXGI_FORMAT_R32_UINT,
      .ViewDimension = D3D12_SRV_DIMENSION_TEXTURE2D,
      .Shader4ComponentMapping = D3D12_DEFAULT_SHADER_4_COMPONENT_MAPPING,
      .Texture2D = {0, 1}};
  kit.device->CreateShaderResourceView(nullptr, &nothing, kit.views.at(0).cpu);
  kit.device->CreateUnorderedAccessView(unnamed.get(), nullptr, nullptr, kit.views.at(1).cpu);
  Kit::begin();
  List& list = kit.list();
  list->IASetIndexBuffer(nullptr);
  list->OMSetRenderTargets(0, nullptr, FALSE, nullptr);
  list->SetPredication(nullptr, 0, D3D12_PREDICATION_OP_EQUAL_ZERO);
  list->SetPipelineState(embedded.get());
  list->SetComputeRootDescriptorTable(kSrvTable, kit.views.at(0).gpu);
  list->SetComputeRootUnorderedAccessView(kWords, words->GetGPUVirtualAddress());
  list->SetComputeRoot32BitConstant(kArguments, 10, 0);
  list->Dispatch(1, 1, 1);
  expect({"output", "words", bytes_of({11, 12, 13, 14})});
  list->SetComputeRootDescriptorTable(kUavTable, kit.views.at(1).gpu);
  list.dispatch(shaders::scenes_add_to_image, {}, 6);
  expect({"output", "", filled(6, kTexels)});
  kit.run(list);
  kit.end();
}

SCENE(pipelines_from_a_cache) {
  const Resource words = kit.buffer("words");
  D3D12_COMPUTE_PIPELINE_STATE_DESC desc{kit.root_signature.get(),
                                         {shaders::scenes_add, sizeof shaders::scenes_add}};
  ID3D12PipelineState* first = kit.compute(shaders::scenes_add);
  Com<ID3D12PipelineLibrary> library;
  const auto device = fp::query<ID3D12Device1>(kit.device.get());
  if (FAILED(device->CreatePipelineLibrary(nullptr, 0, library.iid(), library.out()))) {
    skip("this runtime has no pipeline libraries");
  }
  ok(library->StorePipeline(L"add", first));
  Bytes saved(library->GetSerializedSize());
  ok(library->Serialize(saved.data(), saved.size()));
  ok(device->CreatePipelineLibrary(saved.data(), saved.size(), library.iid(), library.out()));
  std::array<Com<ID3D12PipelineState>, 2> loaded;
  ok(library->LoadComputePipeline(L"add", &desc, loaded[0].iid(), loaded[0].out()));
  Com<ID3DBlob> blob;
  ok(first->GetCachedBlob(reinterpret_cast<ID3DBlob**>(blob.out())));
  desc.CachedPSO = {blob->GetBufferPointer(), blob->GetBufferSize()};
  ok(kit.device->CreateComputePipelineState(&desc, loaded[1].iid(), loaded[1].out()));
  library = {};
  Kit::begin();
  for (uint32_t i = 0; i < 2; ++i) {
    kit.pipelines[shaders::scenes_add] = loaded[i];
    List& list = kit.list();
    list.dispatch(shaders::scenes_add, words, 5);
    kit.run(list);
    expect({"output", "words", filled(5 * (i + 1), 4)});
  }
  kit.end();
}

}  // namespace
}  // namespace scenes
