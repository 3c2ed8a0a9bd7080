#include "d3d12/soft/root_bindings.h"

#include "d3d12/interpret/bindings.h"

namespace fp::soft {
namespace {

bool has_register(const RootRange& range, const ir::Resource& declared, uint32_t index) {
  return range.type == static_cast<D3D12_DESCRIPTOR_RANGE_TYPE>(declared.access) &&
         range.space == declared.space && index >= range.first &&
         (range.count == kUnbounded || index - range.first < range.count);
}

cpu::View unbound() {
  return {.fault = cpu::Fault::Unbound,
          .lack = "a shader uses a register that has nothing bound, or a table in no bound heap"};
}

const RootArgument* argument_for(const RootState& root, uint32_t number,
                                 const RootParameter& parameter, uint32_t word = 0) {
  if (const RootArgument* own = root.find(number, word)) return own;
  const auto stale = std::ranges::find(root.stale, std::pair(number, word), &RootArgument::place);
  return stale != root.stale.end() && stale->type == parameter.type ? &*stale : nullptr;
}

}  // namespace

const cpu::View& RootBindings::view(Stage stage, const ir::Resource& declared, uint32_t index) {
  const std::scoped_lock lock(mutex_);
  if (declared.in_heap)
    return in_slot(
        stage, declared,
        bound_heap(action_.state, declared.access == ir::Access::Sampler, action_.objects()),
        index);
  const RootSignature* signature = action_.objects().root_signature(action_.root().signature.value);
  if (!signature) return kept({.lack = "its root signature is not in the capture"});
  return through_root(*signature, stage, declared, index);
}

const cpu::View& RootBindings::through_root(const RootSignature& signature, Stage stage,
                                            const ir::Resource& declared, uint32_t index) {
  for (const StaticSampler& each : signature.samplers) {
    if (declared.access == ir::Access::Sampler && each.slot == index &&
        each.space == declared.space && is_visible(each.visibility, stage))
      return kept({.sampler = sampler_of(each.desc)});
  }
  // Past its range an index is undefined, and most GPUs go on through the heap.
  for (const uint32_t wanted : {index, declared.first}) {
    for (const auto [number, parameter] : std::views::enumerate(signature.parameters)) {
      const auto range = std::ranges::find_if(parameter.ranges, [&](const RootRange& each) {
        return has_register(each, declared, wanted);
      });
      if (range == parameter.ranges.end() || !is_visible(parameter.visibility, stage)) continue;
      if (parameter.type != D3D12_ROOT_PARAMETER_TYPE_DESCRIPTOR_TABLE)
        return from_argument(number, parameter);
      const RootArgument* table = argument_for(action_.root(), number, parameter);
      const DescriptorHeapInfo* heap =
          bound_heap(action_.state, declared.access == ir::Access::Sampler, action_.objects());
      const std::optional<uint32_t> start =
          table && heap ? heap->index_of(table->value) : std::nullopt;
      const cpu::View& found = in_slot(stage, declared, heap, start.transform([&](uint64_t slot) {
        return slot + range->offset + (index - range->first);
      }));
      const bool is_inside = wanted == index && index - declared.first < declared.count;
      if (is_inside && action_.root().find(number)) return found;
      cpu::View other = found;
      other.fault = is_inside ? cpu::Fault::Unbound : cpu::Fault::OutOfRange;
      if (found.fault == cpu::Fault::Unwritten)
        other.lack = "a shader uses a descriptor outside its table, where the capture holds none";
      return kept(std::move(other));
    }
  }
  return kept(unbound());
}

const cpu::View& RootBindings::from_argument(uint32_t number, const RootParameter& parameter) {
  const RootState& root = action_.root();
  if (parameter.type == D3D12_ROOT_PARAMETER_TYPE_32BIT_CONSTANTS) {
    std::vector<uint32_t>& words =
        constants_.emplace_back(std::min<uint32_t>(parameter.constant_count, D3D12_MAX_ROOT_COST));
    for (uint32_t word = 0; word < words.size(); ++word) {
      if (const RootArgument* given = argument_for(root, number, parameter, word))
        words[word] = given->value;
    }
    return kept({.bytes = reinterpret_cast<uint8_t*>(words.data()), .size = words.size() * kWord});
  }
  const RootArgument* address = argument_for(root, number, parameter);
  if (!address || address->value == 0) return kept(unbound());
  cpu::View view = views_.at_address(address->value, parameter.type == D3D12_ROOT_PARAMETER_TYPE_CBV
                                                         ? kLargestConstantBuffer
                                                         : UINT64_MAX);
  view.has_no_end = true;
  if (!root.find(number)) view.fault = cpu::Fault::Unbound;
  return kept(std::move(view));
}

const cpu::View& RootBindings::in_slot(Stage stage, const ir::Resource& declared,
                                       const DescriptorHeapInfo* heap,
                                       std::optional<uint64_t> slot) {
  if (!heap || !slot) return kept(unbound());
  if (*slot >= heap->desc.NumDescriptors)
    return kept({.fault = cpu::Fault::OutOfHeap, .slot = slot});
  const Descriptor descriptor = action_.objects().descriptor(heap->id, *slot);
  if (!fits(descriptor, {.type = static_cast<D3D12_DESCRIPTOR_RANGE_TYPE>(declared.access)}))
    return kept({.resource = descriptor.resource,
                 .fault = descriptor.kind == DescriptorKind::Unwritten ? cpu::Fault::Unwritten
                                                                       : cpu::Fault::WrongType,
                 .slot = slot});
  const bool lazily = stage == lazy_stage;
  const std::tuple key(heap->id, *slot, lazily);
  auto known = known_.find(key);
  if (known == known_.end()) {
    known = known_.emplace(key, views_.of(descriptor, lazily)).first;
    known->second.slot = slot;
  }
  const cpu::View& view = known->second;
  const bool is_view =
      declared.access <= ir::Access::ReadWrite && declared.shape != ir::Shape::Unknown;
  if (is_view && (ir::is_texture(declared.shape) ? view.bytes != nullptr : !view.levels.empty()))
    return kept({.resource = view.resource, .fault = cpu::Fault::WrongType, .slot = slot});
  return view;
}

}  // namespace fp::soft
