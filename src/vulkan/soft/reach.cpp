#include "vulkan/soft/reach.h"

#include "base/error.h"

namespace fp::vk::soft {
namespace {

void add_described(const Bound& bound, SeenArrays* seen, std::vector<Access>& all) {
  constexpr size_t kLongestPlainArray = 16;
  if (seen && bound.descriptors.size() > kLongestPlainArray && bound.is_inferred() &&
      !bound.declared.written && bound.set->set && !takes_dynamic_offset(bound.binding->type) &&
      !seen->emplace(bound.set->set, bound.binding, bound.descriptors.size()).second)
    return;
  for (uint32_t element = 0; element < bound.descriptors.size(); ++element) {
    if (bound.may_use(element)) all.push_back(bound.access(element));
  }
}

void add_addressed(const Pipeline& pipeline, Objects& objects, std::vector<Access>& all) {
  bool reads = false, writes = false;
  for (const auto& shader : pipeline.shaders) {
    reads |= shader->info.reads_addresses;
    writes |= shader->info.writes_addresses;
  }
  if (!reads && !writes) return;
  for (Object* buffer : objects.addressed())
    all.emplace_back(buffer_access(buffer, 0, VK_WHOLE_SIZE, Role::Shader)).writes = writes;
}

}  // namespace

std::vector<Access> reach_of(const Action& action, Objects& objects, SeenArrays* seen) {
  std::vector<Access> all = action.named;
  if (action.runs_shaders() && action.pipeline()) {
    for_each_bound(action, objects, [&](const Bound& bound) { add_described(bound, seen, all); });
    add_addressed(*action.pipeline(), objects, all);
  }
  if (const RenderPass* pass = action.pass(); pass && action.kind == ActionKind::Draw) {
    for_each_fixed(action, [&](const Access& access) { all.push_back(access); });
    std::ranges::copy(colour_targets(*pass), std::back_inserter(all));
    all.push_back(pass->access_to(pass->now().depth, Role::Target, pass->now().depth_planes));
    all.push_back(depth_target(*pass));
  }
  std::erase_if(all, [](const Access& each) {
    return !each || each.role == Role::Announced || each.role == Role::Arguments;
  });
  return all;
}

bool is_conditional(const Action& action) {
  return action.state.scope.predicate.by != kNoCall &&
         (action.runs_shaders() || action.call.id == CallId::CmdClearAttachments);
}

bool is_rendered(const Action& action, ByteView word) {
  if (word.size() != kWord) unknowable("the value of its conditional rendering is not known");
  return (std::ranges::max(word) != 0) != action.state.scope.inverts_predicate;
}

std::optional<std::vector<DrawCounts>> commands_in(const Action& action, const RecordReader& read) {
  if (!action.indirect)
    return action.commands.empty() ? std::nullopt : std::optional(action.commands);
  const auto bytes_of = [&](const Access& access) {
    return access ? read(regions_of(access)[0]) : Bytes();
  };
  return indirect_commands(action, bytes_of(action.indirect->records),
                           bytes_of(action.indirect->count));
}

}  // namespace fp::vk::soft
