#include "kit.h"

#include <frameproof.h>

#include <algorithm>
#include <bit>
#include <mutex>
#include <set>

#include "format/texel_format.h"

namespace scenes {

Heap::Heap(ID3D12Device* device, D3D12_DESCRIPTOR_HEAP_TYPE type, bool visible)
    : increment(device->GetDescriptorHandleIncrementSize(type)) {
  const D3D12_DESCRIPTOR_HEAP_DESC desc{
      type, 256,
      visible ? D3D12_DESCRIPTOR_HEAP_FLAG_SHADER_VISIBLE : D3D12_DESCRIPTOR_HEAP_FLAG_NONE};
  ok(device->CreateDescriptorHeap(&desc, heap.iid(), heap.out()));
  heap->GetCPUDescriptorHandleForHeapStart(&start.cpu);
  if (visible) heap->GetGPUDescriptorHandleForHeapStart(&start.gpu);
}

Slot Heap::at(uint32_t index) const {
  const uint64_t offset = uint64_t{index} * increment;
  return {{start.cpu.ptr + offset}, {start.gpu.ptr + offset}};
}

void List::set_up() const {
  if (list->GetType() == D3D12_COMMAND_LIST_TYPE_COPY) return;
  ID3D12DescriptorHeap* heap = kit->views.heap.get();
  list->SetDescriptorHeaps(1, &heap);
  list->SetComputeRootSignature(kit->root_signature.get());
  if (list->GetType() == D3D12_COMMAND_LIST_TYPE_COMPUTE) return;
  const D3D12_VIEWPORT viewport{0, 0, 1024, 1024, 0, 1};
  const D3D12_RECT scissor{0, 0, 1024, 1024};
  list->SetGraphicsRootSignature(kit->root_signature.get());
  list->RSSetViewports(1, &viewport);
  list->RSSetScissorRects(1, &scissor);
  list->IASetPrimitiveTopology(D3D_PRIMITIVE_TOPOLOGY_TRIANGLELIST);
}

void List::barrier(const Resource& resource, State from, State to, uint32_t subresource,
                   D3D12_RESOURCE_BARRIER_FLAGS flags) const {
  const D3D12_RESOURCE_BARRIER barrier{.Type = D3D12_RESOURCE_BARRIER_TYPE_TRANSITION,
                                       .Flags = flags,
                                       .Transition = {resource.get(), subresource, from, to}};
  if (from != to) list->ResourceBarrier(1, &barrier);
}

void List::uav_barrier() const {
  const D3D12_RESOURCE_BARRIER barrier{.Type = D3D12_RESOURCE_BARRIER_TYPE_UAV};
  list->ResourceBarrier(1, &barrier);
}

void List::bind(const Target& target) const {
  list->OMSetRenderTargets(1, &target.view, FALSE, nullptr);
}

void List::paint(uint32_t value) const { draw(kit->graphics(shaders::scenes_paint), value); }

void List::draw(ID3D12PipelineState* pipeline, uint32_t value, float depth) const {
  const Words arguments{value, 0, std::bit_cast<uint32_t>(depth)};
  list->SetPipelineState(pipeline);
  list->SetGraphicsRoot32BitConstants(kArguments, arguments.size(), arguments.data(), 0);
  list->DrawInstanced(3, 1, 0, 0);
}

void List::dispatch(Shader shader, const Resource& words, uint32_t value, uint32_t index) const {
  const Words arguments{value, index};
  list->SetPipelineState(kit->compute(shader));
  list->SetComputeRoot32BitConstants(kArguments, arguments.size(), arguments.data(), 0);
  if (words) list->SetComputeRootUnorderedAccessView(kWords, words->GetGPUVirtualAddress());
  list->Dispatch(1, 1, 1);
  uav_barrier();
}

void List::add_by_shader(const Resource& words, const Resource& source, uint32_t count) const {
  list->SetPipelineState(kit->compute(shaders::scenes_add_source));
  list->SetComputeRootUnorderedAccessView(kWords, address(words));
  list->SetComputeRootShaderResourceView(kSource, address(source));
  list->Dispatch(count / 4, 1, 1);
}

void List::close() {
  if (!std::exchange(closed, true)) ok(list->Close());
}

D3D12_RESOURCE_DESC buffer_desc(uint64_t size, D3D12_RESOURCE_FLAGS flags) {
  return {D3D12_RESOURCE_DIMENSION_BUFFER, 0,    size, 1, 1, 1, DXGI_FORMAT_UNKNOWN, {1, 0},
          D3D12_TEXTURE_LAYOUT_ROW_MAJOR,  flags};
}

D3D12_RESOURCE_DESC texture_desc(D3D12_RESOURCE_FLAGS flags, DXGI_FORMAT format) {
  return {D3D12_RESOURCE_DIMENSION_TEXTURE2D, 0,    4, 4, 1, 1, format, {1, 0},
          D3D12_TEXTURE_LAYOUT_UNKNOWN,       flags};
}

Bytes serialize(const std::vector<D3D12_ROOT_PARAMETER>& parameters,
                D3D12_ROOT_SIGNATURE_FLAGS flags) {
  const D3D12_ROOT_SIGNATURE_DESC desc{static_cast<UINT>(parameters.size()), parameters.data(), 0,
                                       nullptr, flags};
  Com<ID3DBlob> blob;
  ok(D3D12SerializeRootSignature(&desc, D3D_ROOT_SIGNATURE_VERSION_1,
                                 reinterpret_cast<ID3DBlob**>(blob.out()), nullptr));
  const auto* first = static_cast<const uint8_t*>(blob->GetBufferPointer());
  return {first, first + blob->GetBufferSize()};
}

const WCHAR* wide(const std::string& text) {
  static std::mutex mutex;
  static std::set<std::basic_string<WCHAR>> kept;
  const std::lock_guard lock(mutex);
  return kept.emplace(text.begin(), text.end()).first->c_str();
}

void set_name(ID3D12Object* object, const std::string& name) { object->SetName(wide(name)); }

void write(const Resource& mappable, const Words& words, uint64_t offset) {
  void* mapped = nullptr;
  ok(mappable->Map(0, nullptr, &mapped));
  std::ranges::copy(bytes_of(words), static_cast<uint8_t*>(mapped) + offset);
  mappable->Unmap(0, nullptr);
}

Bytes mapped_bytes(const Resource& mappable) {
  D3D12_RESOURCE_DESC desc;
  void* mapped = nullptr;
  ok(mappable->Map(0, nullptr, &mapped));
  const auto* first = static_cast<const uint8_t*>(mapped);
  Bytes bytes(first, first + mappable->GetDesc(&desc)->Width);
  mappable->Unmap(0, nullptr);
  return bytes;
}

Com<ID3D12Device> make_device() {
  Com<ID3D12Device> device;
  ok(D3D12CreateDevice(nullptr, D3D_FEATURE_LEVEL_11_0, device.iid(), device.out()));
  return device;
}

Kit::Kit(Com<ID3D12Device> given)
    : device(std::move(given)),
      queue(make_queue(D3D12_COMMAND_LIST_TYPE_DIRECT)),
      rtvs(device.get(), D3D12_DESCRIPTOR_HEAP_TYPE_RTV, false),
      dsvs(device.get(), D3D12_DESCRIPTOR_HEAP_TYPE_DSV, false),
      views(device.get(), D3D12_DESCRIPTOR_HEAP_TYPE_CBV_SRV_UAV, true),
      cpu_views(device.get(), D3D12_DESCRIPTOR_HEAP_TYPE_CBV_SRV_UAV, false) {
  root_signature = make_root_signature(root_signature_bytes());
}

void Kit::need_shader_model(D3D_SHADER_MODEL model) const {
  D3D12_FEATURE_DATA_SHADER_MODEL has{model};
  if (FAILED(device->CheckFeatureSupport(D3D12_FEATURE_SHADER_MODEL, &has, sizeof has)) ||
      has.HighestShaderModel < model) {
    skip(("this runtime lacks shader model 6." + std::to_string(model & 15)).c_str());
  }
}

// Wine's runtime takes the calls, and does nothing.
void Kit::need_render_passes() {
  if (!list().newer()) skip("this runtime has no render passes");
  const Target probe = target("probe");
  const D3D12_RENDER_PASS_RENDER_TARGET_DESC kept{
      probe.view,
      {D3D12_RENDER_PASS_BEGINNING_ACCESS_TYPE_PRESERVE},
      {D3D12_RENDER_PASS_ENDING_ACCESS_TYPE_PRESERVE}};
  const Target other = target("other probe");
  List& trial = list();
  trial.bind(other);
  trial.newer()->BeginRenderPass(1, &kept, nullptr, D3D12_RENDER_PASS_FLAG_NONE);
  trial.paint(1);
  trial.newer()->EndRenderPass();
  run(trial);
  if (read(probe.resource, kTarget) != filled(1, kTexels)) {
    skip("this runtime ignores render passes");
  }
}

void Kit::begin() {
  begin_work();
  frameproof_begin_capture();
}

void Kit::end() {
  finish();
  frameproof_end_capture();
}

Resource Kit::make(const std::string& name, const D3D12_RESOURCE_DESC& desc, State state,
                   D3D12_HEAP_TYPE heap) const {
  const D3D12_HEAP_PROPERTIES memory{heap};
  Resource made;
  ok(device->CreateCommittedResource(&memory, D3D12_HEAP_FLAG_NONE, &desc, state, nullptr,
                                     made.iid(), made.out()));
  set_name(made.get(), name);
  return made;
}

Resource Kit::place(const std::string& name, const Com<ID3D12Heap>& heap,
                    const D3D12_RESOURCE_DESC& desc, State state, uint64_t offset) const {
  Resource made;
  ok(device->CreatePlacedResource(heap.get(), offset, &desc, state, nullptr, made.iid(),
                                  made.out()));
  set_name(made.get(), name);
  return made;
}

Resource Kit::upload(const Words& words) const {
  Resource made = make("upload", buffer_desc(words.size() * 4), D3D12_RESOURCE_STATE_GENERIC_READ,
                       D3D12_HEAP_TYPE_UPLOAD);
  write(made, words);
  return made;
}

Resource Kit::buffer(const std::string& name, const Words& words) {
  Resource made = make(
      name, buffer_desc(words.size() * 4, D3D12_RESOURCE_FLAG_ALLOW_UNORDERED_ACCESS), kCommon);
  const Resource source = upload(words);
  List& fill = list();
  fill->CopyBufferRegion(made.get(), 0, source.get(), 0, words.size() * 4);
  run(fill);
  return made;
}

Resource Kit::texture(const std::string& name, const D3D12_RESOURCE_DESC& desc, State state,
                      uint8_t byte) {
  Resource made = make(name, desc, kCopyTo);
  const auto width = static_cast<UINT>(desc.Width);
  const UINT pitch = std::max(width * 4, UINT{D3D12_TEXTURE_DATA_PITCH_ALIGNMENT});
  const Resource rows = upload(Words(size_t{pitch} / 4 * desc.Height, byte * 0x01010101U));
  const D3D12_TEXTURE_COPY_LOCATION to{made.get()};
  const D3D12_TEXTURE_COPY_LOCATION from{rows.get(),
                                         D3D12_TEXTURE_COPY_TYPE_PLACED_FOOTPRINT,
                                         {{0, {desc.Format, width, desc.Height, 1, pitch}}}};
  List& fill = list();
  fill->CopyTextureRegion(&to, 0, 0, 0, &from, nullptr);
  fill.barrier(made, kCopyTo, state);
  run(fill);
  return made;
}

Target Kit::target(const std::string& name, State state) {
  const Resource made = texture(name, texture_desc(D3D12_RESOURCE_FLAG_ALLOW_RENDER_TARGET), state);
  return {made, rtv(made)};
}

Target Kit::depth_stencil(const std::string& name, uint32_t samples) {
  auto desc = texture_desc(D3D12_RESOURCE_FLAG_ALLOW_DEPTH_STENCIL, DXGI_FORMAT_R32G8X24_TYPELESS);
  desc.SampleDesc.Count = samples;
  const Resource made = make(name, desc, kDepthWrite);
  const Target result{made, dsv(made, D3D12_DSV_FLAG_NONE)};
  List& clear = list();
  clear->ClearDepthStencilView(result.view, D3D12_CLEAR_FLAG_DEPTH | D3D12_CLEAR_FLAG_STENCIL, 1, 0,
                               0, nullptr);
  run(clear);
  return result;
}

D3D12_CPU_DESCRIPTOR_HANDLE Kit::rtv(const Resource& texture,
                                     const D3D12_RENDER_TARGET_VIEW_DESC* desc) {
  const Slot slot = rtvs.next();
  device->CreateRenderTargetView(texture.get(), desc, slot.cpu);
  return slot.cpu;
}

D3D12_CPU_DESCRIPTOR_HANDLE Kit::dsv(const Resource& texture, D3D12_DSV_FLAGS flags) {
  D3D12_RESOURCE_DESC whole;
  const bool multisampled = texture->GetDesc(&whole)->SampleDesc.Count > 1;
  const D3D12_DEPTH_STENCIL_VIEW_DESC desc{
      DXGI_FORMAT_D32_FLOAT_S8X24_UINT,
      multisampled ? D3D12_DSV_DIMENSION_TEXTURE2DMS : D3D12_DSV_DIMENSION_TEXTURE2D, flags};
  const Slot slot = dsvs.next();
  device->CreateDepthStencilView(texture.get(), &desc, slot.cpu);
  return slot.cpu;
}

void Kit::words_uav(Slot slot, const Resource& buffer, uint32_t first, uint32_t count,
                    const Resource& counter) const {
  const D3D12_UNORDERED_ACCESS_VIEW_DESC desc{.ViewDimension = D3D12_UAV_DIMENSION_BUFFER,
                                              .Buffer = {first, count, sizeof(uint32_t)}};
  device->CreateUnorderedAccessView(buffer.get(), counter.get(), &desc, slot.cpu);
}

Bytes Kit::root_signature_bytes() const {
  const D3D12_DESCRIPTOR_RANGE uavs{D3D12_DESCRIPTOR_RANGE_TYPE_UAV, 2, 2};
  const D3D12_DESCRIPTOR_RANGE srvs{D3D12_DESCRIPTOR_RANGE_TYPE_SRV, 3, 1};
  const D3D12_DESCRIPTOR_RANGE any{D3D12_DESCRIPTOR_RANGE_TYPE_UAV, UINT_MAX, 0, 1};
  const std::vector<D3D12_ROOT_PARAMETER> parameters{
      {.ParameterType = D3D12_ROOT_PARAMETER_TYPE_32BIT_CONSTANTS, .Constants = {0, 0, 4}},
      {.ParameterType = D3D12_ROOT_PARAMETER_TYPE_UAV, .Descriptor = {1}},
      {.ParameterType = D3D12_ROOT_PARAMETER_TYPE_DESCRIPTOR_TABLE, .DescriptorTable = {1, &uavs}},
      {.ParameterType = D3D12_ROOT_PARAMETER_TYPE_SRV, .Descriptor = {0}},
      {.ParameterType = D3D12_ROOT_PARAMETER_TYPE_CBV, .Descriptor = {1}},
      {.ParameterType = D3D12_ROOT_PARAMETER_TYPE_DESCRIPTOR_TABLE, .DescriptorTable = {1, &srvs}},
      {.ParameterType = D3D12_ROOT_PARAMETER_TYPE_DESCRIPTOR_TABLE, .DescriptorTable = {1, &any}}};
  return serialize(parameters, D3D12_ROOT_SIGNATURE_FLAG_ALLOW_STREAM_OUTPUT |
                                   D3D12_ROOT_SIGNATURE_FLAG_ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT);
}

Com<ID3D12RootSignature> Kit::make_root_signature(Shader bytes) const {
  Com<ID3D12RootSignature> made;
  ok(device->CreateRootSignature(0, bytes.data(), bytes.size(), made.iid(), made.out()));
  return made;
}

Com<ID3D12CommandSignature> Kit::command_signature(
    const std::vector<D3D12_INDIRECT_ARGUMENT_DESC>& arguments, uint32_t stride) const {
  const D3D12_COMMAND_SIGNATURE_DESC desc{stride, static_cast<UINT>(arguments.size()),
                                          arguments.data()};
  Com<ID3D12CommandSignature> made;
  const HRESULT result = device->CreateCommandSignature(
      &desc, arguments.size() > 1 ? root_signature.get() : nullptr, made.iid(), made.out());
  // On NVIDIA, vkd3d-proton takes a constant buffer view only with VKD3D_CONFIG=force_raw_va_cbv.
  if (result == E_NOTIMPL) skip("this runtime does not implement this command signature");
  ok(result);
  return made;
}

D3D12_GRAPHICS_PIPELINE_STATE_DESC Kit::graphics_desc(Shader pixel, DXGI_FORMAT format) const {
  D3D12_GRAPHICS_PIPELINE_STATE_DESC desc{
      .pRootSignature = root_signature.get(),
      .VS = bytecode(shaders::scenes_cover),
      .PS = bytecode(pixel),
      .SampleMask = UINT_MAX,
      .RasterizerState = {.FillMode = D3D12_FILL_MODE_SOLID,
                          .CullMode = D3D12_CULL_MODE_NONE,
                          .DepthClipEnable = TRUE},
      .PrimitiveTopologyType = D3D12_PRIMITIVE_TOPOLOGY_TYPE_TRIANGLE,
      .NumRenderTargets = format == DXGI_FORMAT_UNKNOWN ? 0U : 1U,
      .RTVFormats = {format},
      .SampleDesc = {1, 0}};
  desc.BlendState.RenderTarget[0].RenderTargetWriteMask = D3D12_COLOR_WRITE_ENABLE_ALL;
  return desc;
}

D3D12_GRAPHICS_PIPELINE_STATE_DESC Kit::depth_desc(uint32_t samples) const {
  auto desc = graphics_desc({}, DXGI_FORMAT_UNKNOWN);
  const D3D12_DEPTH_STENCILOP_DESC replace{D3D12_STENCIL_OP_KEEP, D3D12_STENCIL_OP_KEEP,
                                           D3D12_STENCIL_OP_REPLACE, D3D12_COMPARISON_FUNC_ALWAYS};
  desc.DepthStencilState = {
      TRUE,   D3D12_DEPTH_WRITE_MASK_ALL, D3D12_COMPARISON_FUNC_ALWAYS, TRUE, 0xff, 0xff, replace,
      replace};
  desc.DSVFormat = DXGI_FORMAT_D32_FLOAT_S8X24_UINT;
  desc.SampleDesc.Count = samples;
  return desc;
}

ID3D12PipelineState* Kit::pipeline(const D3D12_GRAPHICS_PIPELINE_STATE_DESC& desc) {
  auto& made = other_pipelines.emplace_back();
  ok(device->CreateGraphicsPipelineState(&desc, made.iid(), made.out()));
  return made.get();
}

ID3D12PipelineState* Kit::graphics(Shader pixel) {
  auto& made = pipelines[pixel.data()];
  if (!made) made = Com(pipeline(graphics_desc(pixel)));
  return made.get();
}

ID3D12PipelineState* Kit::compute(Shader shader) {
  auto& made = pipelines[shader.data()];
  const D3D12_COMPUTE_PIPELINE_STATE_DESC desc{root_signature.get(), bytecode(shader)};
  if (!made) ok(device->CreateComputePipelineState(&desc, made.iid(), made.out()));
  return made.get();
}

Com<ID3D12CommandQueue> Kit::make_queue(D3D12_COMMAND_LIST_TYPE type) const {
  const D3D12_COMMAND_QUEUE_DESC desc{type};
  Com<ID3D12CommandQueue> made;
  ok(device->CreateCommandQueue(&desc, made.iid(), made.out()));
  return made;
}

Com<ID3D12QueryHeap> Kit::query_heap(D3D12_QUERY_HEAP_TYPE type, uint32_t count) const {
  const D3D12_QUERY_HEAP_DESC desc{type, count};
  Com<ID3D12QueryHeap> heap;
  ok(device->CreateQueryHeap(&desc, heap.iid(), heap.out()));
  return heap;
}

Com<ID3D12Fence> Kit::make_fence(uint64_t value) const {
  Com<ID3D12Fence> made;
  ok(device->CreateFence(value, D3D12_FENCE_FLAG_NONE, made.iid(), made.out()));
  return made;
}

List& Kit::list(D3D12_COMMAND_LIST_TYPE type) {
  List& made = lists.emplace_back(this);
  ok(device->CreateCommandAllocator(type, made.allocator.iid(), made.allocator.out()));
  ok(device->CreateCommandList(0, type, made.allocator.get(), nullptr, made.list.iid(),
                               made.list.out()));
  made.set_up();
  return made;
}

void Kit::submit(const std::vector<List*>& batch, ID3D12CommandQueue* to) const {
  std::vector<ID3D12CommandList*> closed;
  for (List* each : batch) {
    each->close();
    closed.push_back(each->list.get());
  }
  (to ? to : queue.get())->ExecuteCommandLists(closed.size(), closed.data());
}

void Kit::run(List& list, ID3D12CommandQueue* on) const {
  submit({&list}, on);
  finish(on);
}

void Kit::finish(ID3D12CommandQueue* on) const {
  const Com<ID3D12Fence> fence = make_fence();
  ok((on ? on : queue.get())->Signal(fence.get(), 1));
  ok(fence->SetEventOnCompletion(1, nullptr));
}

Bytes Kit::read(const Resource& resource, State state, uint32_t subresource) {
  D3D12_RESOURCE_DESC desc;
  D3D12_TEXTURE_COPY_LOCATION to{.Type = D3D12_TEXTURE_COPY_TYPE_PLACED_FOOTPRINT};
  UINT rows = 0;
  UINT64 row_bytes = 0;
  UINT64 size = 0;
  device->GetCopyableFootprints(resource->GetDesc(&desc), subresource, 1, 0, &to.PlacedFootprint,
                                &rows, &row_bytes, &size);
  if (fp::typeless_format(desc.Format) == DXGI_FORMAT_R32G32B32_TYPELESS) {
    // Runtimes on Vulkan need a pitch of whole texels.
    to.PlacedFootprint.Footprint.RowPitch *= 3;
    size *= 3;
  }
  const Resource readback = make("readback", buffer_desc(size), kCopyTo, D3D12_HEAP_TYPE_READBACK);
  to.pResource = readback.get();
  const D3D12_TEXTURE_COPY_LOCATION from{.pResource = resource.get(),
                                         .SubresourceIndex = subresource};
  List& copy = list();
  copy.barrier(resource, state, kCopyFrom, subresource);
  if (desc.Dimension == D3D12_RESOURCE_DIMENSION_BUFFER) {
    copy->CopyBufferRegion(readback.get(), 0, resource.get(), 0, size);
  } else {
    copy->CopyTextureRegion(&to, 0, 0, 0, &from, nullptr);
  }
  if (state != kCopyFrom) {
    copy.barrier(resource, kCopyFrom, kCopyTo, subresource);
    copy.barrier(resource, kCopyTo, state, subresource);
  }
  run(copy);

  void* mapped = nullptr;
  ok(readback->Map(0, nullptr, &mapped));
  Bytes bytes;
  const D3D12_SUBRESOURCE_FOOTPRINT& shape = to.PlacedFootprint.Footprint;
  for (size_t row = 0; row < size_t{rows} * shape.Depth; ++row) {
    const auto* first = static_cast<const uint8_t*>(mapped) + row * shape.RowPitch;
    bytes.insert(bytes.end(), first, first + row_bytes);
  }
  return bytes;
}

}  // namespace scenes
