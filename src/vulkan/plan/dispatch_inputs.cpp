#include "vulkan/plan/dispatch_inputs.h"

#include "model/range_set.h"
#include "vulkan/interpret/layouts.h"

namespace fp::vk {
namespace {

class InputList {
 public:
  void add(const Access& access, bool atomic, bool declared) {
    if (!access) return;
    const Object& resource = *access.resource;
    const auto [place, is_new] = places_.try_emplace(resource.id, all_.size());
    if (is_new) all_.push_back({.resource = &resource});
    Input& input = all_[place->second];
    input.atomic |= atomic;
    input.declared |= declared;
    if (resource.is_buffer()) return input.bytes.add(access.bytes);
    image_of(resource).for_each(access.part, [&](uint32_t subresource) {
      if (!has_no_contents(resource.layouts[subresource]))
        input.formats.try_emplace(subresource, access.format);
    });
  }

  ChosenInputs choose(uint32_t dispatch, InputLimits limits) {
    std::ranges::stable_sort(all_, {}, [](const Input& input) {
      return rank_of_input(input.resource->is_buffer(), input.atomic, input.declared);
    });
    ChosenInputs chosen;
    for (const Input& input : all_) {
      const std::vector<Copy> copies = copies_of(input, dispatch);
      uint64_t bytes = 0;
      for (const Copy& copy : copies) bytes += shape_of(*input.resource, copy.region).bytes();
      if (std::optional<Gap> gap = take_input(input.resource->id, bytes, limits, chosen.bytes)) {
        chosen.plan.gaps.emplace_back(std::move(*gap)).call = dispatch;
      } else {
        std::ranges::copy(copies, std::back_inserter(chosen.plan.copies));
      }
    }
    return chosen;
  }

 private:
  struct Input {
    const Object* resource = nullptr;
    RangeSet bytes;
    std::map<uint32_t, VkFormat> formats;  // By subresource.
    bool atomic = false;
    bool declared = false;
  };

  static std::vector<Copy> copies_of(const Input& input, uint32_t dispatch) {
    std::vector<Copy> copies;
    const auto add = [&](const Region& region, VkFormat format) {
      copies.push_back({.kind = CopyKind::Input,
                        .region = region,
                        .format = format,
                        .place = {dispatch},
                        .owner = dispatch,
                        .inferred = !input.declared});
    };
    for (const auto [first, end] : input.bytes.ranges())
      add({input.resource->id, 0, first, end - first}, VK_FORMAT_UNDEFINED);
    for (const auto [subresource, format] : input.formats)
      add(whole_subresource(*input.resource, subresource), format);
    return copies;
  }

  std::vector<Input> all_;
  std::map<ObjectId, size_t> places_;
};

}  // namespace

ChosenInputs choose_inputs(const Action& dispatch, Objects& objects, InputLimits limits) {
  InputList inputs;
  for (const Access& each : dispatch.named) inputs.add(each, false, true);
  inputs.add(dispatch.state.scope.predicate.access(Role::Predicate), false, true);
  for_each_bound(dispatch, objects, [&](const Bound& bound) {
    for (uint32_t element = 0; element < bound.descriptors.size(); ++element) {
      if (bound.may_use(element))
        inputs.add(bound.access(element), bound.declared.atomic, !bound.is_inferred());
    }
  });
  const Shader* const shader =
      dispatch.pipeline() ? dispatch.pipeline()->shader(Stage::Compute) : nullptr;
  if (shader && (shader->info.reads_addresses || shader->info.writes_addresses)) {
    for (Object* buffer : objects.addressed())
      inputs.add(buffer_access(buffer, 0, VK_WHOLE_SIZE, Role::Shader), false, false);
  }
  return inputs.choose(dispatch.number, limits);
}

}  // namespace fp::vk
