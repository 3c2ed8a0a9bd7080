#include "d3d12/interpret/bindings.h"

#include "d3d12/interpret/views.h"

namespace fp {
namespace {

// Empty if a constant is not set.
std::vector<uint32_t> values_of(std::span<const RootIndex> indices, const RootState& root) {
  std::vector<uint32_t> values;
  for (const auto& [parameter, word, addend] : indices) {
    uint32_t& value = values.emplace_back(addend);
    if (!parameter) continue;
    const RootArgument* constant = root.find(*parameter, word);
    if (!constant || constant->type != D3D12_ROOT_PARAMETER_TYPE_32BIT_CONSTANTS) return {};
    value += constant->value;
  }
  return values;
}

void narrow(Binding& binding, const RootState& root) {
  const Reach& reach = *binding.reach;
  if (reach.used_at.empty() && reach.changed_at.empty()) return;
  if (const auto used = values_of(reach.used_at, root); !used.empty()) {
    // Only large buffers gain, and a small one is better seen whole.
    constexpr uint64_t kGrain = 64 * 1024;
    constexpr uint64_t kWidestAccess = 4 * sizeof(uint64_t);
    const uint64_t end = (uint64_t{std::ranges::max(used)} + 1) * reach.stride + kWidestAccess;
    binding.root_view_bytes = align_up(end, kGrain);
  }
  const auto [first, end] = binding.slots();
  for (const uint32_t index : values_of(reach.changed_at, root)) {
    if (!binding.changed_slots) binding.changed_slots.emplace();
    if (index >= reach.first_register && first + (index - reach.first_register) < end)
      binding.changed_slots->insert(first + (index - reach.first_register));
  }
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
  for (Binding& each : found_) narrow(each, root);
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
  for (const Reach& reach : known->second) {
    found_.push_back({&reach});
    if (reach.type == D3D12_DESCRIPTOR_RANGE_TYPE_CBV)
      found_.back().root_view_bytes = kLargestConstantBuffer;
  }
}

void Bindings::find_slots(const ListState& state) {
  // The registers of one table follow each other.
  const Binding* before = nullptr;
  std::optional<uint32_t> start;
  for (Binding& each : found_) {
    const Reach& reach = *each.reach;
    if (!reach.in_heap()) continue;
    const bool samplers = reach.type == D3D12_DESCRIPTOR_RANGE_TYPE_SAMPLER;
    const bool same_heap =
        before && samplers == (before->reach->type == D3D12_DESCRIPTOR_RANGE_TYPE_SAMPLER);
    each.heap = same_heap ? before->heap : bound_heap(state, samplers, objects_);
    if (!each.heap) continue;
    if (!same_heap || each.argument != before->argument || reach.source != before->reach->source)
      start = reach.source == Reach::Source::WholeHeap ? 0 : each.heap->index_of(each.argument);
    if (start) each.first_slot = uint64_t{*start} + reach.offset;
    before = &each;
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

bool fits(const Descriptor& view, DescriptorKind expected) {
  return (view.kind == DescriptorKind::Feedback ? DescriptorKind::Uav : view.kind) == expected;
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

void add_geometry(const Action& draw, const ListState& state, Accesses& out) {
  if (!draw.has_vertices) return;
  for (const auto& [view, by] : state.set_vertices()) {
    if (view.BufferLocation == 0) continue;
    out.add_address(view.BufferLocation, view.SizeInBytes, kVertexUse);
  }
  if (const auto& view = state.indices.value; draw.indexed)
    out.add_address(view.BufferLocation, view.SizeInBytes, kIndexUse);
  const PipelineInfo* pipeline = draw.pipeline();
  for (const auto& [view, by] : state.streams) {
    if (!pipeline || !pipeline->streams_output || view.SizeInBytes == 0) continue;
    constexpr Use kStreamed = writing(Role::Stream, D3D12_RESOURCE_STATE_STREAM_OUT);
    out.add_address(view.BufferLocation, view.SizeInBytes, kStreamed);
    out.add_address(view.BufferFilledSizeLocation, sizeof(uint32_t), kStreamed);
  }
}

}  // namespace fp
