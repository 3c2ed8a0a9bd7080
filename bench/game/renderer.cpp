#include "game/renderer.h"

#include <algorithm>

#include "base/text.h"
#include "shape/contents.h"

namespace fp::bench {
namespace {

constexpr auto kViews = D3D12_DESCRIPTOR_HEAP_TYPE_CBV_SRV_UAV;
static_assert(kConstantsStep == D3D12_CONSTANT_BUFFER_DATA_PLACEMENT_ALIGNMENT);

}  // namespace

Renderer::Renderer(Gpu& gpu, const Assets& assets, const Screen& screen, const Options& options)
    : gpu_(gpu),
      assets_(assets),
      screen_(screen),
      options_(options),
      pipelines_(gpu.device(), options.bindless != 0),
      table_slots_(table_slots(options.copies)),
      visible_(gpu.make_descriptors(
          {kViews, table_slots_ + kTargets, D3D12_DESCRIPTOR_HEAP_FLAG_SHADER_VISIBLE})),
      target_views_(gpu.make_descriptors({D3D12_DESCRIPTOR_HEAP_TYPE_RTV, kTargets})),
      depth_view_(gpu.make_descriptors({D3D12_DESCRIPTOR_HEAP_TYPE_DSV, 1})),
      constants_(gpu.make_upload_buffer(options.draws * kConstantsStep)),
      mapped_constants_(map(constants_.get())),
      written_commands_(gpu, assets.meshes[0], options.splits),
      shared_targets_(gpu, options.aliases),
      workers_(options.threads) {
  while (lists_.size() < options.lists) lists_.push_back(gpu.make_closed_list());
  make_targets();
  D3D12_RESOURCE_DESC lights = describe_buffer(kLightBytes);
  lights.Flags = D3D12_RESOURCE_FLAG_ALLOW_UNORDERED_ACCESS;
  lights_ = gpu.make_committed(D3D12_HEAP_TYPE_DEFAULT, lights, D3D12_RESOURCE_STATE_COMMON);
  Random random(0);
  const D3D12_GPU_VIRTUAL_ADDRESS constants = constants_->GetGPUVirtualAddress();
  for (uint32_t index = 0; index < options.draws; ++index) {
    draws_.push_back(
        {&assets.meshes[index % assets.meshes.size()], constants + index * kConstantsStep,
         first_of(index, table_slots_ - kLayerCount + 1, options.draws), next_tint(random)});
  }
}

void Renderer::make_targets() {
  const uint32_t side = options_.target;
  depth_ = gpu_.make_committed(
      D3D12_HEAP_TYPE_DEFAULT,
      describe_texture(kDepthFormat, side, side, D3D12_RESOURCE_FLAG_ALLOW_DEPTH_STENCIL),
      D3D12_RESOURCE_STATE_DEPTH_WRITE);
  gpu_.device()->CreateDepthStencilView(depth_.get(), nullptr, depth_view_.cpu(0));
  for (uint32_t index = 0; index < kTargets; ++index) {
    targets_.push_back(make_target(index));
    ID3D12Resource* const target = targets_.back().get();
    gpu_.device()->CreateRenderTargetView(target, nullptr, target_views_.cpu(index));
    gpu_.device()->CreateShaderResourceView(target, nullptr, visible_.cpu(table_slots_ + index));
  }
}

Com<ID3D12Resource> Renderer::make_target(uint32_t index) {
  const auto describe = [&](DXGI_FORMAT format) {
    return describe_texture(format, options_.target, options_.target,
                            D3D12_RESOURCE_FLAG_ALLOW_RENDER_TARGET);
  };
  const D3D12_RESOURCE_DESC desc = describe(kTargetFormats[index % kTargetFormats.size()]);
  if (!options_.bindless) return gpu_.make_committed(D3D12_HEAP_TYPE_DEFAULT, desc, kShaderRead);
  const D3D12_RESOURCE_DESC largest = describe(kTargetFormats.back());
  D3D12_RESOURCE_ALLOCATION_INFO needs;
  gpu_.device()->GetResourceAllocationInfo(&needs, 0, 1, &largest);
  const uint64_t step = round_up(needs.SizeInBytes, needs.Alignment);
  const D3D12_HEAP_DESC heap{kPlacesOfTargets * step,
                             {D3D12_HEAP_TYPE_DEFAULT},
                             0,
                             D3D12_HEAP_FLAG_ALLOW_ONLY_RT_DS_TEXTURES};
  if (!target_memory_)
    check(gpu_.device()->CreateHeap(&heap, target_memory_.iid(), target_memory_.out()),
          "making a heap");
  Com<ID3D12Resource> made;
  check(gpu_.device()->CreatePlacedResource(target_memory_.get(), index % kPlacesOfTargets * step,
                                            &desc, kShaderRead, nullptr, made.iid(), made.out()),
        "making a target");
  return made;
}

void Renderer::update(uint32_t frame) {
  // Games make and drop objects all the time, and a leak for each must show.
  transient_ = gpu_.make_upload_buffer(kConstantsStep);
  write_objects(mapped_constants_, options_.draws, frame);
}

// Half go one by one, and half are gathered a table at a time. Every slot changes in every frame.
void Renderer::copy_descriptors(uint32_t frame) const {
  ID3D12Device* const device = gpu_.device();
  const size_t textures = assets_.textures.size();
  size_t texture = frame % textures;
  std::array<D3D12_CPU_DESCRIPTOR_HANDLE, kLayerCount> sources;
  for (uint32_t table = 0; table < options_.copies / kLayerCount; ++table) {
    for (D3D12_CPU_DESCRIPTOR_HANDLE& source : sources) {
      source = assets_.views.cpu(texture);
      if (++texture == textures) texture = 0;
    }
    const uint32_t slot = table * kLayerCount % table_slots_;
    if (table % 2 == 0) {
      for (uint32_t layer = 0; layer < kLayerCount; ++layer)
        device->CopyDescriptorsSimple(1, visible_.cpu(slot + layer), sources[layer], kViews);
    } else {
      const D3D12_CPU_DESCRIPTOR_HANDLE start = visible_.cpu(slot);
      device->CopyDescriptors(1, &start, &kLayerCount, kLayerCount, sources.data(), nullptr,
                              kViews);
    }
  }
}

void Renderer::record() {
  workers_.run(options_.lists, [this](uint32_t index) { record_list(index); });
}

void Renderer::record_list(uint32_t index) const {
  ID3D12GraphicsCommandList* const list = lists_[index].open();
  ID3D12DescriptorHeap* const heap = visible_.heap.get();
  list->SetDescriptorHeaps(1, &heap);
  list->SetGraphicsRootSignature(pipelines_.signature.get());
  list->IASetPrimitiveTopology(D3D_PRIMITIVE_TOPOLOGY_TRIANGLELIST);
  if (options_.bindless) {
    list->SetComputeRootSignature(pipelines_.signature.get());
    list->SetComputeRootUnorderedAccessView(kNewLights, lights_->GetGPUVirtualAddress());
    list->SetGraphicsRootShaderResourceView(kLit, lights_->GetGPUVirtualAddress());
    list->SetGraphicsRootDescriptorTable(kLayers, visible_.gpu(0));
  }
  const uint32_t end = first_of(index + 1, options_.passes, options_.lists);
  for (uint32_t pass = first_of(index, options_.passes, options_.lists); pass < end; ++pass)
    record_pass(list, pass);
  // Of the targets that share memory, this is the last in the screen's format.
  const uint32_t shown = options_.bindless ? (end - 1) / 2 * 2 % kTargets : 0;
  if (end == options_.passes) screen_.copy_from(list, targets_[shown].get());
  check(list->Close(), "closing a list");
}

void Renderer::record_lights(ID3D12GraphicsCommandList* list, uint32_t pass) const {
  const auto& tint = draws_[first_of(pass, options_.draws, options_.passes)].tint;
  transition(list, lights_.get(), D3D12_RESOURCE_STATE_COMMON,
             D3D12_RESOURCE_STATE_UNORDERED_ACCESS);
  list->SetPipelineState(pipelines_.lights.get());
  list->SetComputeRoot32BitConstants(kTint, tint.size(), tint.data(), 0);
  list->Dispatch(options_.light ? 0 : 1, 1, 1);
  transition(list, lights_.get(), D3D12_RESOURCE_STATE_UNORDERED_ACCESS, kShaderRead);
}

// A target is cleared by its first pass in a frame, and later ones draw over it. One that shares
// its memory is cleared by each.
void Renderer::record_pass(ID3D12GraphicsCommandList* list, uint32_t pass) const {
  constexpr UINT kAnsiMarker = 1;
  const uint32_t target = pass % kTargets;
  const std::string name = text("Pass {}", pass + 1);
  const D3D12_CPU_DESCRIPTOR_HANDLE colour = target_views_.cpu(target), depth = depth_view_.cpu(0);
  const auto side = static_cast<LONG>(options_.target);
  const D3D12_VIEWPORT viewport{0, 0, static_cast<float>(side), static_cast<float>(side), 0, 1};
  const D3D12_RECT scissor{0, 0, side, side};

  list->BeginEvent(kAnsiMarker, name.c_str(), name.size() + 1);
  const bool bindless = options_.bindless != 0;
  if (bindless) {
    record_lights(list, pass);
    take_memory(list, targets_[target].get());
  }
  transition(list, targets_[target].get(), kShaderRead, D3D12_RESOURCE_STATE_RENDER_TARGET);
  if (pass < kTargets || bindless) list->ClearRenderTargetView(colour, kSky.data(), 0, nullptr);
  list->ClearDepthStencilView(depth, D3D12_CLEAR_FLAG_DEPTH, 1, 0, 0, nullptr);
  list->OMSetRenderTargets(1, &colour, FALSE, &depth);
  list->RSSetViewports(1, &viewport);
  list->RSSetScissorRects(1, &scissor);
  const uint32_t earlier =
      bindless && pass == 0 ? 0 : table_slots_ + (target + kTargets - 1) % kTargets;
  list->SetGraphicsRootDescriptorTable(kEarlierTarget, visible_.gpu(earlier));

  const auto& materials = pipelines_.states[target % kTargetFormats.size()];
  const UINT instances = options_.light ? 0 : 1;
  const uint32_t first = first_of(pass, options_.draws, options_.passes);
  const uint32_t count = first_of(pass + 1, options_.draws, options_.passes) - first;
  for (uint32_t index = 0; index < count; ++index) {
    const Draw& draw = draws_[first + index];
    if (index % kDrawsOfMaterial == 0)
      list->SetPipelineState(materials[index / kDrawsOfMaterial % kMaterials].get());
    list->SetGraphicsRoot32BitConstants(kTint, draw.tint.size(), draw.tint.data(), 0);
    list->SetGraphicsRootConstantBufferView(kObject, draw.constants);
    bindless ? list->SetGraphicsRoot32BitConstant(kFirstLayer, draw.first_layer, 0)
             : list->SetGraphicsRootDescriptorTable(kLayers, visible_.gpu(draw.first_layer));
    list->IASetVertexBuffers(0, 1, &draw.mesh->vertices);
    list->IASetIndexBuffer(&draw.mesh->indices);
    list->DrawIndexedInstanced(6, instances, 0, 0, 0);
  }
  if (pass + 1 == options_.passes) {
    written_commands_.record(list);
    shared_targets_.record(list);
  }
  transition(list, targets_[target].get(), D3D12_RESOURCE_STATE_RENDER_TARGET, kShaderRead);
  if (bindless) transition(list, lights_.get(), kShaderRead, D3D12_RESOURCE_STATE_COMMON);
  list->EndEvent();
}

void Renderer::submit() {
  for (uint32_t first = 0; first < options_.lists; first += kListsOfSubmission) {
    const uint32_t count = std::min(kListsOfSubmission, options_.lists - first);
    std::array<ID3D12CommandList*, kListsOfSubmission> batch;
    for (uint32_t index = 0; index < count; ++index)
      batch[index] = lists_[first + index].calls.get();
    gpu_.queue()->ExecuteCommandLists(count, batch.data());
  }
  gpu_.signal();
}

}  // namespace fp::bench
