#include "d3d12/timeline/bound_accesses.h"

#include <algorithm>

#include "d3d12/timeline/views.h"

namespace fp {
namespace {

// A descriptor of another type than the shader expects is stale, and reaches nothing.
void add_descriptor(const Descriptor& view, const Reach& reach, Accesses& out) {
  Use use = use_of(reach);
  if (reach.type == D3D12_DESCRIPTOR_RANGE_TYPE_CBV && view.kind == DescriptorKind::Cbv) {
    if (view.has_desc) out.add_address(view.cbv.BufferLocation, view.cbv.SizeInBytes, use);
  } else if (reach.type == D3D12_DESCRIPTOR_RANGE_TYPE_SRV && view.kind == DescriptorKind::Srv) {
    const uint64_t structure = structure_in(view);
    structure ? out.add_structure(structure, use) : out.add_view(view, use);
  } else if (reach.type == D3D12_DESCRIPTOR_RANGE_TYPE_UAV &&
             (view.kind == DescriptorKind::Uav || view.kind == DescriptorKind::Feedback)) {
    out.add_view(view, use);
    if (reach.counted && view.has_desc && view.uav.ViewDimension == D3D12_UAV_DIMENSION_BUFFER) {
      use.writes = true;
      out.add_bytes(view.second, view.uav.Buffer.CounterOffsetInBytes, sizeof(uint32_t), use);
    }
  }
}

}  // namespace

Use use_of(const Reach& reach) {
  D3D12_RESOURCE_STATES state = D3D12_RESOURCE_STATE_UNORDERED_ACCESS;
  if (reach.type == D3D12_DESCRIPTOR_RANGE_TYPE_CBV) {
    state = D3D12_RESOURCE_STATE_VERTEX_AND_CONSTANT_BUFFER;
  } else if (reach.type == D3D12_DESCRIPTOR_RANGE_TYPE_SRV) {
    state = reach.shader->info.stage == Stage::Pixel
                ? D3D12_RESOURCE_STATE_PIXEL_SHADER_RESOURCE
                : D3D12_RESOURCE_STATE_NON_PIXEL_SHADER_RESOURCE;
  }
  return {state, reach.written, reach.certainty, reach.shader, reach.atomic};
}

void BoundAccesses::add_draw(const Bindings& bindings, Accesses& out) {
  add_shaders(bindings, bindings.graphics, out);
  // A bound buffer may go unused, so these promote nothing.
  const Use maybe_read{.certainty = Certainty::Indexed};
  for (const auto& view : bindings.vertices) {
    out.add_address(view.BufferLocation, view.SizeInBytes, maybe_read);
  }
  out.add_address(bindings.indices.BufferLocation, bindings.indices.SizeInBytes, maybe_read);

  const PipelineInfo* pipeline = bindings.pipeline_in(objects_);
  if (!pipeline || !pipeline->streams_output) return;
  const Use streamed{D3D12_RESOURCE_STATE_STREAM_OUT, true};
  for (const auto& view : bindings.streams) {
    if (view.SizeInBytes == 0) continue;
    out.add_address(view.BufferLocation, view.SizeInBytes, streamed);
    out.add_address(view.BufferFilledSizeLocation, sizeof(uint32_t), streamed);
  }
}

void BoundAccesses::add_dispatch(const Bindings& bindings, Accesses& out) {
  add_shaders(bindings, bindings.compute, out);
}

void BoundAccesses::touch_slot(const Bindings& bindings, uint64_t gpu_handle) {
  const DescriptorHeapInfo* heap = bound_heap(bindings, D3D12_DESCRIPTOR_RANGE_TYPE_UAV);
  if (!heap) return;
  if (const auto index = heap->index_of(gpu_handle)) objects_.descriptor(heap->id, *index);
}

const DescriptorHeapInfo* BoundAccesses::bound_heap(const Bindings& bindings,
                                                    D3D12_DESCRIPTOR_RANGE_TYPE type) {
  const bool sampler = type == D3D12_DESCRIPTOR_RANGE_TYPE_SAMPLER;
  for (const ObjectId id : bindings.heaps) {
    const DescriptorHeapInfo* heap = objects_.descriptor_heap(id);
    if (heap && (heap->desc.Type == D3D12_DESCRIPTOR_HEAP_TYPE_SAMPLER) == sampler) return heap;
  }
  return nullptr;
}

bool BoundAccesses::add_arguments(const Bindings& bindings, const RootSignature& signature,
                                  std::span<const uint64_t> arguments, Accesses& out) {
  const PipelineInfo* pipeline = bindings.pipeline_in(objects_);
  if (!pipeline) return true;
  bool is_whole = true;
  const auto [known, is_new] = reaches_.try_emplace({pipeline, &signature});
  if (is_new) known->second = reach_of(*pipeline, signature);
  for (const Reach& reach : known->second) {
    if (reach.parameter >= arguments.size()) break;
    const uint64_t argument = arguments[reach.parameter];
    if (!reach.in_table) {
      // A root view has no size.
      const bool constants = reach.type == D3D12_DESCRIPTOR_RANGE_TYPE_CBV;
      out.add_address(argument, constants ? kLargestConstantBuffer : Accesses::kToTheEnd,
                      use_of(reach));
      continue;
    }
    const DescriptorHeapInfo* heap = bound_heap(bindings, reach.type);
    if (const auto start = heap ? heap->index_of(argument) : std::nullopt) {
      add_slots(*heap, uint64_t{*start} + reach.offset, reach, out);
    } else if (argument != 0 && reach.written && reach.certainty != Certainty::Inferred) {
      is_whole = false;
    }
  }
  return is_whole;
}

void BoundAccesses::add_shaders(const Bindings& bindings, const RootBindings& root, Accesses& out) {
  const PipelineInfo* pipeline = bindings.pipeline_in(objects_);
  const RootSignature* signature = objects_.root_signature(root.signature);
  if (!pipeline || !signature) return;
  stray_table_ |= !add_arguments(bindings, *signature, root.arguments, out);
  for (const auto& shader : pipeline->shaders) {
    if (!shader->info.indexes_heaps) continue;
    for (const auto type : {D3D12_DESCRIPTOR_RANGE_TYPE_SRV, D3D12_DESCRIPTOR_RANGE_TYPE_UAV,
                            D3D12_DESCRIPTOR_RANGE_TYPE_CBV, D3D12_DESCRIPTOR_RANGE_TYPE_SAMPLER}) {
      const bool uav = type == D3D12_DESCRIPTOR_RANGE_TYPE_UAV;
      const Reach anywhere{0,           true, type, 0, kUnbounded, uav, uav, Certainty::Inferred,
                           shader.get()};
      if (const auto* heap = bound_heap(bindings, type)) add_slots(*heap, 0, anywhere, out);
    }
  }
}

void BoundAccesses::add_slots(const DescriptorHeapInfo& heap, uint64_t first, const Reach& reach,
                              Accesses& out) {
  const auto [known, is_new] =
      writes_.try_emplace({heap.id, first, reach.count, reach.type, reach.written, reach.counted});
  if (is_new) {
    Accesses found(objects_);
    const uint64_t end = std::min<uint64_t>(first + reach.count, heap.desc.NumDescriptors);
    for (uint64_t index = first; index < end; ++index) {
      add_descriptor(objects_.descriptor(heap.id, index), reach, found);
    }
    for (const Access& access : found.all()) {
      (access.use.writes || access.is_structure() ? known->second : out.all()).push_back(access);
    }
  }
  for (Access access : known->second) {
    access.use.certainty = reach.certainty;
    access.use.shader = reach.shader;
    access.use.atomic = reach.atomic;
    out.all().push_back(access);
  }
}

}  // namespace fp
