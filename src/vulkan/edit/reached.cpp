#include "vulkan/edit/reached.h"

namespace fp::vk::editing {

void for_each_direct(const Action& action, Objects& objects, const AccessTaker& take) {
  const auto add = [&](const Access& access) {
    if (access && access.role != Role::Announced) take(access);
  };
  std::ranges::for_each(action.named, add);
  if (is_conditional(action)) add(action.state.scope.predicate.access(Role::Predicate));
  if (action.kind == ActionKind::Draw) for_each_fixed(action, add);
  if (const RenderPass* pass = action.pass(); pass && action.kind == ActionKind::Draw) {
    std::ranges::for_each(colour_targets(*pass), add);
    add(depth_target(*pass));
    const Subpass& subpass = pass->now();
    add(pass->access_to(subpass.depth, Role::Target,
                        subpass.depth_planes & ~subpass.written_planes));
    add(pass->access_to(subpass.shading_rate, Role::ShadingRate));
  }
  if (!action.runs_shaders() || !action.pipeline()) return;
  for (const auto& shader : action.pipeline()->shaders) {
    if (!shader->info.reads_addresses && !shader->info.writes_addresses) continue;
    for (Object* buffer : objects.addressed()) {
      Access whole = buffer_access(buffer, 0, VK_WHOLE_SIZE, Role::Shader);
      whole.writes = shader->info.writes_addresses;
      add(whole);
    }
  }
}

void for_each_element(const Bound& bound, const AccessTaker& take) {
  for (uint32_t element = 0; element < bound.descriptors.size(); ++element) {
    if (const Access access = bound.may_use(element) ? bound.access(element) : Access{})
      take(access);
  }
}

void for_each_write(const Action& action, Objects& objects, const AccessTaker& take) {
  const auto add = [&](const Access& access) {
    if (access.writes) take(access);
  };
  for_each_direct(action, objects, add);
  if (!action.runs_shaders()) return;
  for_each_bound(action, objects, [&](const Bound& bound) {
    if (bound.declared.written) for_each_element(bound, add);
  });
}

bool is_conditional(const Action& action) {
  return action.state.scope.predicate.by != kNoCall &&
         (action.runs_shaders() || (action.kind == ActionKind::Transfer && action.pass()));
}

}  // namespace fp::vk::editing
