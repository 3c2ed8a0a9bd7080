// A frame with one of each thing that tests/system/test_edits.py changes with rules.
#include <bit>

#include "kit.h"

namespace scenes {
namespace {

void begin_marker(const List& list, const std::string& name) {
  constexpr UINT kAnsi = 1;
  list->BeginEvent(kAnsi, name.c_str(), name.size() + 1);
}

// Version 1.1, with b0 to b2 in one table, and u1.
Com<ID3D12RootSignature> table_signature(const Kit& kit) {
  const D3D12_DESCRIPTOR_RANGE1 range{D3D12_DESCRIPTOR_RANGE_TYPE_CBV, 3};
  const D3D12_ROOT_PARAMETER1 parameters[] = {
      {.ParameterType = D3D12_ROOT_PARAMETER_TYPE_DESCRIPTOR_TABLE, .DescriptorTable = {1, &range}},
      {.ParameterType = D3D12_ROOT_PARAMETER_TYPE_UAV, .Descriptor = {1}}};
  const D3D12_VERSIONED_ROOT_SIGNATURE_DESC desc{.Version = D3D_ROOT_SIGNATURE_VERSION_1_1,
                                                 .Desc_1_1 = {2, parameters}};
  Com<ID3DBlob> blob;
  ok(D3D12SerializeVersionedRootSignature(&desc, reinterpret_cast<ID3DBlob**>(blob.out()),
                                          nullptr));
  Com<ID3D12RootSignature> signature;
  ok(kit.device->CreateRootSignature(0, blob->GetBufferPointer(), blob->GetBufferSize(),
                                     signature.iid(), signature.out()));
  return signature;
}

template <D3D12_PIPELINE_STATE_SUBOBJECT_TYPE kType, class T>
struct alignas(void*) Part {
  Part(const T& given) : value(given) {}
  D3D12_PIPELINE_STATE_SUBOBJECT_TYPE type = kType;
  T value;
};

// It leaves the blend and rasterizer states to their defaults.
Com<ID3D12PipelineState> streamed_like(const Kit& kit,
                                       const D3D12_GRAPHICS_PIPELINE_STATE_DESC& desc) {
  struct {
    Part<D3D12_PIPELINE_STATE_SUBOBJECT_TYPE_ROOT_SIGNATURE, ID3D12RootSignature*> root;
    Part<D3D12_PIPELINE_STATE_SUBOBJECT_TYPE_VS, D3D12_SHADER_BYTECODE> vertex;
    Part<D3D12_PIPELINE_STATE_SUBOBJECT_TYPE_PS, D3D12_SHADER_BYTECODE> pixel;
    Part<D3D12_PIPELINE_STATE_SUBOBJECT_TYPE_PRIMITIVE_TOPOLOGY, D3D12_PRIMITIVE_TOPOLOGY_TYPE>
        shape;
    Part<D3D12_PIPELINE_STATE_SUBOBJECT_TYPE_DEPTH_STENCIL, D3D12_DEPTH_STENCIL_DESC> depth;
    Part<D3D12_PIPELINE_STATE_SUBOBJECT_TYPE_RENDER_TARGET_FORMATS, D3D12_RT_FORMAT_ARRAY> formats;
  } stream{desc.pRootSignature,
           desc.VS,
           desc.PS,
           desc.PrimitiveTopologyType,
           desc.DepthStencilState,
           D3D12_RT_FORMAT_ARRAY{{desc.RTVFormats[0]}, 1}};
  const D3D12_PIPELINE_STATE_STREAM_DESC whole{sizeof stream, &stream};
  Com<ID3D12PipelineState> made;
  ok(fp::query<ID3D12Device2>(kit.device.get())
         ->CreatePipelineState(&whole, made.iid(), made.out()));
  return made;
}

Resource constants(const Kit& kit, uint32_t first, uint32_t second) {
  Words words(64, second);
  words[0] = first;
  return kit.upload(words);
}

SCENE(editable) {
  const Resource words = kit.buffer("words");
  const Resource tickets = kit.buffer("tickets");
  const Resource uploaded = constants(kit, 100, 20);
  const Resource staged = constants(kit, 1000, 300);
  const Resource copied = kit.buffer("copied", Words(64, 0));
  const Resource in_table = constants(kit, 10000, 4000);
  const Slot table = kit.views.at(kit.views.used);
  for (const Resource& each : {uploaded, in_table, staged}) {
    const D3D12_CONSTANT_BUFFER_VIEW_DESC view{each->GetGPUVirtualAddress(), 256};
    kit.device->CreateConstantBufferView(&view, kit.views.next().cpu);
  }
  const Com<ID3D12RootSignature> signature = table_signature(kit);
  const D3D12_COMPUTE_PIPELINE_STATE_DESC compute{
      signature.get(), {shaders::scenes_add_constant, sizeof shaders::scenes_add_constant}};
  Com<ID3D12PipelineState> add_from_table;
  ok(kit.device->CreateComputePipelineState(&compute, add_from_table.iid(), add_from_table.out()));

  const Resource groups = kit.upload({1, 1, 1});
  const D3D12_INDIRECT_ARGUMENT_DESC argument{D3D12_INDIRECT_ARGUMENT_TYPE_DISPATCH};
  const D3D12_COMMAND_SIGNATURE_DESC layout{sizeof(D3D12_DISPATCH_ARGUMENTS), 1, &argument};
  Com<ID3D12CommandSignature> indirect;
  ok(kit.device->CreateCommandSignature(&layout, nullptr, indirect.iid(), indirect.out()));

  const Target colour = kit.target("colour");
  const Target depth = kit.depth_stencil("depth");
  auto tested = kit.graphics_desc(shaders::scenes_paint);
  tested.DepthStencilState = {TRUE, D3D12_DEPTH_WRITE_MASK_ALL, D3D12_COMPARISON_FUNC_LESS};
  tested.DSVFormat = kit.depth_desc().DSVFormat;
  ID3D12PipelineState* paint = kit.pipeline(tested);
  constexpr DXGI_FORMAT kBytes = DXGI_FORMAT_R8G8B8A8_UNORM;
  const Resource picture = kit.texture(
      "picture", texture_desc(D3D12_RESOURCE_FLAG_ALLOW_RENDER_TARGET, kBytes), kTarget);
  const Target canvas{picture, kit.rtv(picture)};
  const auto shade = streamed_like(kit, kit.graphics_desc(shaders::scenes_paint_floats, kBytes));

  Kit::begin();
  List& list = kit.list();
  const auto dispatch_again = [&] {
    list->Dispatch(1, 1, 1);
    list.uav_barrier();
  };
  begin_marker(list, "Add up");
  list.dispatch(shaders::scenes_add, words, 5);
  dispatch_again();
  begin_marker(list, "From buffers");
  list->SetComputeRootConstantBufferView(kConstants, uploaded->GetGPUVirtualAddress());
  list.dispatch(shaders::scenes_add_constant, words);
  list->CopyBufferRegion(copied.get(), 0, staged.get(), 0, 256);
  list.barrier(copied, kCopyTo, D3D12_RESOURCE_STATE_VERTEX_AND_CONSTANT_BUFFER);
  list->SetComputeRootConstantBufferView(kConstants, copied->GetGPUVirtualAddress());
  dispatch_again();
  list->EndEvent();
  list->EndEvent();

  list->SetComputeRootSignature(signature.get());
  list->SetPipelineState(add_from_table.get());
  list->SetComputeRootDescriptorTable(0, table.gpu);
  list->SetComputeRootUnorderedAccessView(1, words->GetGPUVirtualAddress());
  dispatch_again();
  dispatch_again();

  list.set_up();
  list->SetPipelineState(kit.compute(shaders::scenes_add));
  list->SetComputeRoot32BitConstant(kArguments, 7, 0);
  list->SetComputeRootUnorderedAccessView(kWords, words->GetGPUVirtualAddress());
  list->ExecuteIndirect(indirect.get(), 1, groups.get(), 0, nullptr, 0);
  for (const uint32_t sum : {5, 10, 110}) expect({"output", "words", filled(sum, 4)});
  expect({"transfer", "copied", mapped_bytes(staged)});
  for (const uint32_t sum : {1110, 11110, 21110}) expect({"output", "words", filled(sum, 4)});
  expect({"input", "upload", filled(1, 3)});
  expect({"output", "words", filled(21117, 4)});
  list.dispatch(shaders::scenes_take_tickets, tickets, 100);
  expect({.kind = "output",
          .resource = "tickets",
          .bytes = bytes_of({1, 100, 0, 0}),
          .order_dependent = true});

  list->OMSetRenderTargets(1, &colour.view, FALSE, &depth.view);
  list.draw(paint, 7, 0.25F);
  list.draw(paint, 9, 0.5F);
  expect({"target", "colour", filled(7, kTexels)});
  expect({"target", "depth", filled(std::bit_cast<uint32_t>(0.25F), kTexels)});
  expect({"target", "depth", Bytes(kTexels), 1});

  const float blue[] = {0, 0, 0.2F, 0};
  list->ClearRenderTargetView(canvas.view, blue, 0, nullptr);
  expect({"transfer", "picture", filled(0x00330000, kTexels)});
  list.bind(canvas);
  list.draw(shade.get(), std::bit_cast<uint32_t>(0.4F));
  expect({"target", "picture", filled(0x66666666, kTexels)});
  kit.run(list);
  kit.end();
  expect_passes({2, 1});
}

}  // namespace
}  // namespace scenes
