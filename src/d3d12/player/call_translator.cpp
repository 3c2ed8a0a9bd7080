#include "d3d12/player/call_translator.h"

#include <algorithm>

#include "d3d12/api/calls.h"
#include "d3d12/player/descriptor_writer.h"

namespace fp {
namespace {

// Eight targets and a depth buffer are the most that one call reads.
constexpr uint32_t kSlots = D3D12_SIMULTANEOUS_RENDER_TARGET_COUNT + 1;

D3D12_DESCRIPTOR_HEAP_TYPE heap_type(DescriptorKind kind) {
  if (kind == DescriptorKind::Rtv) return D3D12_DESCRIPTOR_HEAP_TYPE_RTV;
  if (kind == DescriptorKind::Dsv) return D3D12_DESCRIPTOR_HEAP_TYPE_DSV;
  return D3D12_DESCRIPTOR_HEAP_TYPE_CBV_SRV_UAV;
}

}  // namespace

void CallTranslator::make_heaps() {
  for (const auto kind : {DescriptorKind::Rtv, DescriptorKind::Dsv, DescriptorKind::Uav})
    heap_for(kind);
}

const CallTranslator::Heap& CallTranslator::heap_for(DescriptorKind kind) {
  const D3D12_DESCRIPTOR_HEAP_TYPE type = heap_type(kind);
  Heap& ours = heaps_[type];
  if (ours.heap) return ours;
  ours.heap = gpu_.make_descriptor_heap({type, kSlots});
  ours.heap->GetCPUDescriptorHandleForHeapStart(&ours.start);
  ours.increment = gpu_.device()->GetDescriptorHandleIncrementSize(type);
  return ours;
}

const api::Call* CallTranslator::translate(ByteReader& in, api::Translator& source) {
  source_ = &source;
  lacks_something_ = false;
  arena_.release();
  call_ = api::decode(in, arena_, *this);
  if (const auto* view = call_.as<api::View>()) {
    add_view(*view);
    return nullptr;
  }
  views_.clear();
  if (!lacks_something_ || call_.as<api::list::Reset>() || call_.as<api::list::ExecuteBundle>()) {
    return &call_;
  }
  if (call_.as<api::list::ResourceBarrier>()) {
    drop_dead_barriers();
  } else if (call_.as<api::list::Barrier>()) {
    drop_dead_enhanced_barriers();
  } else {
    return nullptr;
  }
  return &call_;
}

void* CallTranslator::object(ObjectId id) {
  void* real = source_->object(id);
  lacks_something_ |= !real;
  return real;
}

uint64_t CallTranslator::gpu_handle(uint64_t handle) {
  const uint64_t real = source_->gpu_handle(handle);
  lacks_something_ |= real == 0;
  return real;
}

uint64_t CallTranslator::cpu_handle(uint64_t handle) {
  // Views stand in the order of their arguments, and heaps of two types may give out equal handles.
  const auto view = std::ranges::find(views_, handle, &std::pair<uint64_t, uint64_t>::first);
  if (view == views_.end()) return 0;
  const uint64_t ours = view->second;
  views_.erase(view);
  lacks_something_ |= ours == 0;
  return ours;
}

void CallTranslator::add_view(const api::View& view) {
  if (views_.size() == kSlots) return;
  Descriptor descriptor = view.descriptor;
  // A slot that holds nothing usable becomes a null target, so that the others are still bound.
  const bool usable = descriptor.resource != ObjectId::None && source_->object(descriptor.resource);
  if (!usable && descriptor.kind == DescriptorKind::Dsv) {
    descriptor = {.kind = DescriptorKind::Dsv, .has_desc = true};
    descriptor.dsv = {DXGI_FORMAT_D32_FLOAT, D3D12_DSV_DIMENSION_TEXTURE2D};
  } else if (!usable && !descriptor.has_desc && descriptor.kind == DescriptorKind::Rtv) {
    descriptor = {.kind = DescriptorKind::Rtv, .has_desc = true};
    descriptor.rtv = {DXGI_FORMAT_R8G8B8A8_UNORM, D3D12_RTV_DIMENSION_TEXTURE2D};
  }

  const Heap& ours = heap_for(descriptor.kind);
  const D3D12_CPU_DESCRIPTOR_HANDLE slot{ours.start.ptr + views_.size() * ours.increment};
  const bool written = write_view(gpu_.device(), descriptor, *source_, slot);
  views_.emplace_back(view.handle.ptr, written ? slot.ptr : 0);
}

void CallTranslator::drop_dead_enhanced_barriers() {
  const auto& all = *call_.as<api::list::Barrier>();
  std::pmr::polymorphic_allocator<> allocator(&arena_);
  const auto keep_live = [&]<class Barrier>(const Barrier*& barriers, UINT32& count) {
    Barrier* const kept = allocator.allocate_object<Barrier>(count);
    const auto is_live = [](const Barrier& each) { return each.pResource != nullptr; };
    count = std::copy_if(barriers, barriers + count, kept, is_live) - kept;
    barriers = kept;
  };
  auto* groups = allocator.allocate_object<D3D12_BARRIER_GROUP>(all.NumBarrierGroups);
  for (UINT32 i = 0; i < all.NumBarrierGroups; ++i) {
    D3D12_BARRIER_GROUP& group = groups[i] = all.pBarrierGroups[i];
    if (group.Type == D3D12_BARRIER_TYPE_TEXTURE)
      keep_live(group.pTextureBarriers, group.NumBarriers);
    if (group.Type == D3D12_BARRIER_TYPE_BUFFER)
      keep_live(group.pBufferBarriers, group.NumBarriers);
  }
  call_.arguments = allocator.new_object<api::list::Barrier>(all.NumBarrierGroups, groups);
}

void CallTranslator::drop_dead_barriers() {
  const auto& all = *call_.as<api::list::ResourceBarrier>();
  std::pmr::polymorphic_allocator<> allocator(&arena_);
  auto* kept = allocator.allocate_object<D3D12_RESOURCE_BARRIER>(all.NumBarriers);
  const auto* end = std::copy_if(
      all.pBarriers, all.pBarriers + all.NumBarriers, kept, [](const D3D12_RESOURCE_BARRIER& each) {
        return each.Type != D3D12_RESOURCE_BARRIER_TYPE_TRANSITION || each.Transition.pResource;
      });
  call_.arguments =
      allocator.new_object<api::list::ResourceBarrier>(static_cast<UINT>(end - kept), kept);
}

}  // namespace fp
