#include "d3d12/shader/shader_info.h"

#include <map>
#include <numeric>
#include "base/error.h"
#include "d3d12/shader/dxil_bindings.h"
#include "d3d12/shader/read_module.h"

namespace fp {
namespace {

ShaderBinding binding_for(const ir::Resource& resource) {
  return {.type = static_cast<D3D12_DESCRIPTOR_RANGE_TYPE>(resource.access),
          .space = resource.space,
          .first = resource.first,
          .count = resource.count,
          .written = false,
          .counted = false};
}

void join(OrderReach& all, const OrderReach& more) {
  all = {.contents = all.contents || more.contents,
         .counter = all.counter || more.counter,
         .stored_bytes = std::gcd(all.stored_bytes, more.stored_bytes)};
}

// All that the shader does to the resources that one binding, or the heap, stands for.
struct Joined {
  ir::ResourceUse use;
  OrderReach order;
  std::vector<const ir::Resource*> resources;
};

Joined join_all(const ir::Module& module, const ir::ResourceUses& uses,
                const ir::ReachedByOrder& order, const std::vector<size_t>& places) {
  Joined all;
  for (const size_t place : places) {
    const ir::ResourceUse& use = uses.each[place];
    all.resources.push_back(&module.resources[place]);
    all.use.stored |= use.stored;
    all.use.atomic |= use.atomic;
    all.use.counted |= use.counted;
    all.use.escapes |= use.escapes;
    all.use.changed_at.insert(use.changed_at.begin(), use.changed_at.end());
    all.use.used_at.insert(use.used_at.begin(), use.used_at.end());
    join(all.order, order.resources[place]);
  }
  return all;
}

// A UAV whose handles cannot be followed stays as the container declares it, which is written.
void describe(const Joined& found, bool changes_unknown, Stage stage, ShaderBinding& binding) {
  if (found.resources.empty()) return;
  const ir::Resource& declared = *found.resources.front();
  // A library's resources may share a register, and then it is not known whose stride counts.
  const uint32_t stride = found.resources.size() > 1                ? 0
                          : declared.shape == ir::Shape::Raw        ? 1
                          : declared.shape == ir::Shape::Structured ? declared.stride
                                                                    : 0;
  if (binding.count == 1 && stride != 0 && stage != Stage::Library)
    binding.used_at = {.indices = all_or_none(found.use.used_at), .stride = stride};
  if (binding.type != D3D12_DESCRIPTOR_RANGE_TYPE_UAV) return;
  if (declared.shape == ir::Shape::Structured) binding.stride = stride;
  binding.order = found.order;
  binding.atomic = found.use.atomic;
  binding.counted |= found.use.counted;
  if (changes_unknown || found.use.escapes) return;
  binding.written = found.use.stored;
  binding.counted = found.use.counted;
  if (binding.count > 1) binding.changed_at = all_or_none(found.use.changed_at);
}

ShaderInfo info_of(const Container& container) {
  const ir::Module module = read_module(container);
  const ir::ResourceUses uses = ir::resource_uses(module);
  const ir::ReachedByOrder order = ir::follow_order(module);
  ShaderInfo info{
      .stage = module.stage, .order_in_targets = order.targets, .order_in_outputs = order.outputs};
  const bool is_dxil = container.part("DXIL").has_value();
  if (is_dxil) info.bindings = listed_bindings(container);

  std::map<std::array<uint32_t, 3>, std::vector<size_t>> by_register;
  std::vector<size_t> in_heap;
  for (const auto [place, resource] : std::views::enumerate(module.resources)) {
    if (!is_dxil) info.bindings.push_back(binding_for(resource));
    info.indexes_heaps |= resource.in_heap;
    if (!resource.in_heap)
      by_register[{std::to_underlying(resource.access), resource.space, resource.first}].push_back(
          place);
    if (resource.in_heap && resource.access == ir::Access::ReadWrite) in_heap.push_back(place);
  }
  for (ShaderBinding& binding : info.bindings)
    describe(
        join_all(module, uses, order,
                 by_register[{static_cast<uint32_t>(binding.type), binding.space, binding.first}]),
        uses.changes_unknown, info.stage, binding);

  info.traces_rays = info.stage == Stage::Library;
  if (const auto part = container.part("SFI0"); part && is_dxil) {
    const auto features = ByteReader(*part).get<uint64_t>();
    info.indexes_heaps |= (features & (D3D_SHADER_FEATURE_RESOURCE_DESCRIPTOR_HEAP_INDEXING |
                                       D3D_SHADER_FEATURE_SAMPLER_DESCRIPTOR_HEAP_INDEXING)) != 0;
    info.traces_rays |= (features & D3D_SHADER_FEATURE_RAYTRACING_TIER_1_1) != 0;
  }
  const Joined heap = join_all(module, uses, order, in_heap);
  info.order_in_heap = heap.order;
  info.writes_heap = uses.changes_unknown || !heap.use.changed_at.empty();
  if (!uses.changes_unknown && !heap.use.escapes)
    info.heap_changed_at = all_or_none(heap.use.changed_at);

  // A library's shaders hand their outputs to each other.
  if (order.anything || (info.stage == Stage::Library && order.outputs)) reach_everything(info);
  const auto shows = [](const OrderReach& reach) { return reach.contents || reach.counter; };
  info.order_dependent = module.has(ir::Code::Counter) || info.order_in_outputs ||
                         info.order_in_targets != 0 || shows(info.order_in_heap) ||
                         std::ranges::any_of(info.bindings, shows, &ShaderBinding::order);
  return info;
}

}  // namespace

void reach_everything(ShaderInfo& info) {
  for (ShaderBinding& binding : info.bindings) {
    if (binding.type != D3D12_DESCRIPTOR_RANGE_TYPE_UAV) continue;
    binding.order.contents = binding.written;
    binding.order.counter = binding.counted;
  }
  info.order_in_heap.contents = info.order_in_heap.counter = info.indexes_heaps && info.writes_heap;
  info.order_in_outputs = true;
}

ShaderInfo read_shader(ByteView container) {
  try {
    const Container parts(container);
    ShaderInfo info = info_of(parts);
    // The shader's own container has a valid checksum, so a runtime accepts it too.
    if (parts.part("RTS0")) info.root_signature.assign(parts.bytes().begin(), parts.bytes().end());
    return info;
  } catch (const Error& error) {
    bad_input("cannot read a shader's bytecode: {}", error.what());
  }
}

}  // namespace fp
