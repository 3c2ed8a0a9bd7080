#include "d3d12/interpret/bindings.h"

#include "d3d12/interpret/views.h"

namespace fp {
namespace {

std::optional<std::set<uint64_t>> find_changed_slots(const Binding& binding, const RootState& root) {
  const Reach& reach = *binding.reach;
  if (reach.changed_at.empty()) return std::nullopt;
  const auto [first, end] = binding.slots();
  std::set<uint64_t> slots;
  for (const auto& [parameter, word, addend] : reach.changed_at) {
    uint32_t index = addend;
    if (parameter) {
      const RootArgument* constant = root.find(*parameter, word);
      if (!constant || constant->type != D3D12_ROOT_PARAMETER_TYPE_32BIT_CONSTANTS)
        return std::nullopt;
      index += constant->value;
    }
    if (index >= reach.first_register && first + (index - reach.first_register) < end)
      slots.insert(first + (index - reach.first_register));
  }
  return slots;
}

}  // namespace

Range Binding::slots() const {
  if (!first_slot) return {};
  return {*first_slot, std::min<uint64_t>(*first_slot + reach->count, heap->desc.NumDescriptors)};
}

std::span<const Binding> Bindings::of(const ListState& state, const RootState& root) {
  start(state, objects_.root_signature(root.signature.value));
  for (Binding& each : found_) {
    const RootArgument* argument =
        each.reach->source == Reach::Source::WholeHeap ? nullptr : root.find(each.reach->parameter);
    if (!argument || argument->type == D3D12_ROOT_PARAMETER_TYPE_32BIT_CONSTANTS) continue;
    each.argument = argument->value;
    each.set_by = argument->by;
  }
  find_slots(state);
  for (Binding& each : found_) each.changed_slots = find_changed_slots(each, root);
  return found_;
}

std::span<const Binding> Bindings::of(const ListState& state, const LocalArguments& local) {
  start(state, local.signature);
  for (Binding& each : found_) each.argument = local.arguments.at(each.reach->parameter);
  find_slots(state);
  return found_;
}

void Bindings::start(const ListState& state, const RootSignature* signature) {
  found_.clear();
  const PipelineInfo* pipeline = state.pipeline_in(objects_);
  if (!pipeline || !signature) return;
  const auto [known, is_new] = reaches_.try_emplace({pipeline, signature});
  if (is_new) known->second = reach_of(*pipeline, *signature);
  for (const Reach& reach : known->second) found_.push_back({&reach});
}

void Bindings::find_slots(const ListState& state) {
  for (Binding& each : found_) {
    const Reach& reach = *each.reach;
    if (!reach.in_heap()) continue;
    each.heap = bound_heap(state, reach.type == D3D12_DESCRIPTOR_RANGE_TYPE_SAMPLER, objects_);
    if (!each.heap) continue;
    const auto start =
        reach.source == Reach::Source::WholeHeap ? 0 : each.heap->index_of(each.argument);
    if (start) each.first_slot = uint64_t{*start} + reach.offset;
  }
}

const DescriptorHeapInfo* bound_heap(const ListState& state, bool samplers, Objects& objects) {
  for (const ObjectId id : state.heaps.value) {
    const DescriptorHeapInfo* heap = objects.descriptor_heap(id);
    if (heap && (heap->desc.Type == D3D12_DESCRIPTOR_HEAP_TYPE_SAMPLER) == samplers) return heap;
  }
  return nullptr;
}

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

DescriptorKind kind_expected(const Reach& reach) {
  switch (reach.type) {
    case D3D12_DESCRIPTOR_RANGE_TYPE_SRV: return DescriptorKind::Srv;
    case D3D12_DESCRIPTOR_RANGE_TYPE_UAV: return DescriptorKind::Uav;
    case D3D12_DESCRIPTOR_RANGE_TYPE_CBV: return DescriptorKind::Cbv;
    default: return DescriptorKind::Sampler;
  }
}

bool fits(const Descriptor& view, const Reach& reach) {
  return (view.kind == DescriptorKind::Feedback ? DescriptorKind::Uav : view.kind) ==
         kind_expected(reach);
}

void add_descriptor(const Descriptor& view, Use use, Accesses& out) {
  if (view.kind == DescriptorKind::Cbv) {
    if (view.has_desc) out.add_address(view.cbv.BufferLocation, view.cbv.SizeInBytes, use);
  } else if (const uint64_t structure = structure_in(view)) {
    out.add_structure(structure, use);
  } else if (view.kind != DescriptorKind::Sampler) {
    out.add_view(view, use);
  }
}

void add_counter(const Descriptor& view, const Reach& reach, Use use, Accesses& out) {
  if (!reach.counted || !has_counter(view)) return;
  use.writes = true;
  out.add_bytes(view.second, view.uav.Buffer.CounterOffsetInBytes, sizeof(uint32_t), use);
}

uint64_t root_view_bytes(const Reach& reach) {
  return reach.type == D3D12_DESCRIPTOR_RANGE_TYPE_CBV ? kLargestConstantBuffer
                                                       : Accesses::kToTheEnd;
}

// A bound buffer may go unused, so vertices and indices promote nothing.
void add_geometry(const Action& draw, const ListState& state, Accesses& out) {
  if (!draw.has_vertices) return;
  for (const auto& [view, by] : state.vertices) {
    if (view.BufferLocation == 0) continue;
    out.add_address(view.BufferLocation, view.SizeInBytes,
                    reading(Role::Vertices, D3D12_RESOURCE_STATE_VERTEX_AND_CONSTANT_BUFFER,
                            Certainty::Indexed));
  }
  if (const auto& view = state.indices.value; draw.indexed)
    out.add_address(view.BufferLocation, view.SizeInBytes,
                    reading(Role::Indices, D3D12_RESOURCE_STATE_INDEX_BUFFER, Certainty::Indexed));
  const PipelineInfo* pipeline = draw.pipeline();
  for (const auto& [view, by] : state.streams) {
    if (!pipeline || !pipeline->streams_output || view.SizeInBytes == 0) continue;
    constexpr Use kStreamed = writing(Role::Stream, D3D12_RESOURCE_STATE_STREAM_OUT);
    out.add_address(view.BufferLocation, view.SizeInBytes, kStreamed);
    out.add_address(view.BufferFilledSizeLocation, sizeof(uint32_t), kStreamed);
  }
}

}  // namespace fp
