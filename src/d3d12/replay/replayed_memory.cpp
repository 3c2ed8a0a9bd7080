#include "d3d12/replay/replayed_memory.h"

#include "base/error.h"
#include "d3d12/interpret/feedback.h"
#include "d3d12/interpret/resource_states.h"
#include "d3d12/interpret/subresources.h"
#include "d3d12/plan/initial_contents.h"

namespace fp {
namespace {

// The flags that decide what a frame computes. The others concern placement and sharing.
const D3D12_RESOURCE_FLAGS kKeptFlags =
    D3D12_RESOURCE_FLAG_ALLOW_RENDER_TARGET | D3D12_RESOURCE_FLAG_ALLOW_DEPTH_STENCIL |
    D3D12_RESOURCE_FLAG_ALLOW_UNORDERED_ACCESS | D3D12_RESOURCE_FLAG_DENY_SHADER_RESOURCE |
    D3D12_RESOURCE_FLAG_ALLOW_SIMULTANEOUS_ACCESS |
    D3D12_RESOURCE_FLAG_RAYTRACING_ACCELERATION_STRUCTURE;

D3D12_HEAP_PROPERTIES on_any_node(D3D12_HEAP_PROPERTIES memory) {
  return {memory.Type, memory.CPUPageProperty, memory.MemoryPoolPreference};
}

D3D12_RESOURCE_DESC1 as_newer(const D3D12_RESOURCE_DESC& desc) {
  return {desc.Dimension, desc.Alignment, desc.Width,      desc.Height, desc.DepthOrArraySize,
          desc.MipLevels, desc.Format,    desc.SampleDesc, desc.Layout, desc.Flags};
}

D3D12_HEAP_FLAGS only_for(const D3D12_RESOURCE_DESC& resource) {
  if (is_buffer(resource)) return D3D12_HEAP_FLAG_ALLOW_ONLY_BUFFERS;
  return needs_initialising({.desc = resource}) ? D3D12_HEAP_FLAG_ALLOW_ONLY_RT_DS_TEXTURES
                                                : D3D12_HEAP_FLAG_ALLOW_ONLY_NON_RT_DS_TEXTURES;
}

}  // namespace

ReplayedMemory::ReplayedMemory(ID3D12Device* device, std::set<ObjectId> overlapping)
    : device_(device), overlapping_(std::move(overlapping)) {
  D3D12_FEATURE_DATA_D3D12_OPTIONS options{};
  device->CheckFeatureSupport(D3D12_FEATURE_D3D12_OPTIONS, &options, sizeof options);
  mixes_resources_ = options.ResourceHeapTier >= D3D12_RESOURCE_HEAP_TIER_2;
}

ReplayedMemory::Heap& ReplayedMemory::captured_heap(ObjectId id) {
  const auto found = heaps_.find(id);
  if (found == heaps_.end()) bad_input("the capture is damaged: a resource names an unknown heap");
  return found->second;
}

ID3D12Heap* ReplayedMemory::heap(ObjectId id, const D3D12_RESOURCE_DESC& resource) {
  Heap& heap = captured_heap(id);
  const D3D12_HEAP_FLAGS flags =
      mixes_resources_
          ? heap.desc.Flags & (D3D12_HEAP_FLAG_DENY_BUFFERS | D3D12_HEAP_FLAG_ALLOW_ONLY_BUFFERS)
          : only_for(resource);
  Com<ID3D12Heap>& made = heap.made[flags];
  if (!made) {
    const D3D12_HEAP_DESC desc{
        align_up(heap.desc.SizeInBytes, D3D12_DEFAULT_RESOURCE_PLACEMENT_ALIGNMENT),
        on_any_node(heap.desc.Properties), heap.desc.Alignment, flags};
    check(device_->CreateHeap(&desc, made.iid(), made.out()), text("making heap {} again", id));
  }
  return made.get();
}

Com<IUnknown> ReplayedMemory::place_texture(const steps::Resource& body) {
  const ResourceInfo& info = body.info;
  const SubresourceState first = body.states.at(0);
  const auto is_as_first = [&](const SubresourceState& each) { return each == first; };
  if (!overlapping_.contains(info.id) || is_feedback_map(info.desc) || first.splitting ||
      !std::ranges::all_of(body.states, is_as_first)) {
    return {};
  }
  D3D12_RESOURCE_DESC desc = info.desc;
  desc.Flags &= kKeptFlags;
  D3D12_RESOURCE_ALLOCATION_INFO room{};
  device_->GetResourceAllocationInfo(&room, 0, 1, &desc);
  if (room.SizeInBytes > info.heap_bytes ||
      info.heap_offset % std::max<uint64_t>(room.Alignment, 1) != 0)
    return {};

  // If the runtime refuses, the texture gets memory of its own.
  Com<IUnknown> made;
  const IID& iid = Com<ID3D12Resource>::iid();
  const D3D12_CLEAR_VALUE* clear = info.clear_value.empty() ? nullptr : info.clear_value.data();
  if (!first.layouts.enhanced() && info.castable_formats.empty()) {
    device_->CreatePlacedResource(heap(info.heap, desc), info.heap_offset, &desc, first.state,
                                  clear, iid, made.out());
  } else if (const auto newer = query<ID3D12Device10>(device_);
             newer && (first.layouts.enhanced() || first.state == D3D12_RESOURCE_STATE_COMMON)) {
    const D3D12_RESOURCE_DESC1 newer_desc = as_newer(desc);
    newer->CreatePlacedResource2(heap(info.heap, desc), info.heap_offset, &newer_desc,
                                 first.layouts.now, clear, info.castable_formats.size(),
                                 info.castable_formats.data(), iid, made.out());
  }
  return made;
}

HRESULT ReplayedMemory::create(const ResourceInfo& info, D3D12_RESOURCE_STATES state, void** out) {
  const IID& iid = Com<ID3D12Resource>::iid();
  D3D12_RESOURCE_DESC desc = info.desc;
  desc.Flags &= kKeptFlags;
  desc.Alignment = 0;
  if (info.reserved) return device_->CreateReservedResource(&desc, state, nullptr, iid, out);
  if (!is_buffer(desc)) {
    desc.Layout = D3D12_TEXTURE_LAYOUT_UNKNOWN;
  } else if (info.heap != ObjectId::None) {
    // Only a buffer with the flag for tight alignment can lie at any other offset.
    const bool aligned = info.heap_offset % D3D12_DEFAULT_RESOURCE_PLACEMENT_ALIGNMENT == 0;
    if (!aligned) desc.Flags = info.desc.Flags;
    return device_->CreatePlacedResource(heap(info.heap, desc), info.heap_offset, &desc, state,
                                         nullptr, iid, out);
  }
  const D3D12_HEAP_PROPERTIES memory = is_mappable_buffer(info)
                                           ? on_any_node(info.memory)
                                           : D3D12_HEAP_PROPERTIES{D3D12_HEAP_TYPE_DEFAULT};
  const D3D12_CLEAR_VALUE* clear = info.clear_value.empty() ? nullptr : info.clear_value.data();
  if (info.castable_formats.empty() || is_buffer(desc)) {
    return device_->CreateCommittedResource(&memory, D3D12_HEAP_FLAG_NONE, &desc, state, clear, iid,
                                            out);
  }
  const auto newer = query<ID3D12Device10>(device_);
  if (!newer) runtime_failed("this runtime lacks castable formats, which the frame uses");
  const D3D12_RESOURCE_DESC1 newer_desc = as_newer(desc);
  return newer->CreateCommittedResource3(
      &memory, D3D12_HEAP_FLAG_NONE, &newer_desc, D3D12_BARRIER_LAYOUT_COMMON, clear, nullptr,
      info.castable_formats.size(), info.castable_formats.data(), iid, out);
}

}  // namespace fp
