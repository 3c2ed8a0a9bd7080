#include "d3d12/plan/dispatch_inputs.h"

#include <algorithm>
#include <map>

#include "base/text.h"
#include "d3d12/interpret/bound_accesses.h"
#include "d3d12/interpret/resource_states.h"
#include "d3d12/interpret/subresources.h"
#include "d3d12/interpret/views.h"
#include "d3d12/plan/copies.h"

namespace fp {
namespace {

struct Input {
  const TrackedResource* resource = nullptr;
  std::map<Region, const Access*> regions;
  bool atomic = false;
  bool declared = false;

  auto rank() const { return rank_of_input(is_buffer(resource->info.desc), atomic, declared); }

  uint64_t bytes() const {
    uint64_t sum = 0;
    for (const auto& [region, access] : regions)
      sum += shape_of(resource->info.desc, region).bytes();
    return sum;
  }
};

std::vector<Input> by_rank(std::span<const Access> reached) {
  std::vector<Input> inputs;
  std::map<ObjectId, size_t> places;
  for (const Access& access : reached) {
    const bool declared = access.use.certainty == Certainty::Declared;
    if (!declared && !access.resource->state.active) continue;
    const auto [place, is_new] = places.try_emplace(access.region.resource, inputs.size());
    if (is_new) inputs.push_back({access.resource});
    Input& input = inputs[place->second];
    input.regions.try_emplace(access.region, &access);
    input.atomic |= access.use.atomic;
    input.declared |= declared;
  }
  std::ranges::stable_sort(inputs, {}, &Input::rank);
  return inputs;
}

void add_copies(const Input& input, ChosenInputs& chosen) {
  Plan& plan = chosen.plan;
  const TrackedResource& resource = *input.resource;
  for (const auto& [region, access] : input.regions) {
    auto copy = copy_from(resource, region, resource.state, D3D12_COMMAND_LIST_TYPE_DIRECT);
    if (!copy) {
      plan.gaps.push_back(copy.error());
      continue;
    }
    copy->kind = CopyKind::Input;
    copy->format = reading_format(resource.info.desc, region.subresource, access->format);
    copy->inferred = access->use.certainty == Certainty::Inferred;
    if (has_fixed_state(resource)) {
      copy->from = copy->back = D3D12_RESOURCE_STATE_COPY_SOURCE;
      copy->read_only = true;
    }
    plan.copies.push_back(*copy);
    ResourceUse& use = chosen.uses[region.resource];
    use.parts.add(parts_of(*access));
    use.has_contents = use.active = resource.state.active;
  }
}

}  // namespace

std::vector<Access> dispatch_inputs(ByteView list, Objects& objects) {
  std::vector<Access> all;
  const auto add = [&](const Action& action) {
    std::ranges::copy(action.named.all(),
                      std::back_inserter(all));  // Indirect arguments, and a predicate.
    std::ranges::copy(BoundAccesses(objects).of(action).accesses, std::back_inserter(all));
  };
  interpret(std::array{TapedList{list}}, objects, add);
  return all;
}

ChosenInputs choose_inputs(std::span<const Access> reached, InputLimits limits) {
  ChosenInputs chosen;
  for (const Input& input : by_rank(reached)) {
    if (auto gap = take_input(input.resource->info.id, input.bytes(), limits, chosen.bytes)) {
      chosen.plan.gaps.push_back(std::move(*gap));
    } else {
      add_copies(input, chosen);
    }
  }
  return chosen;
}

}  // namespace fp
