#include "vulkan/edit/edits.h"

#include "base/files.h"
#include "rules/rule_files.h"
#include "selection/selection.h"

namespace fp::vk::editing {
namespace {

bool uses_constants(const EntryInfo& info, const edit::ConstantWords& place) {
  if (place.space == kPushSpace) return place.slot == 0 && info.push_bytes > 0;
  const auto found = std::ranges::find_if(info.bindings, [&](const DeclaredBinding& each) {
    return each.set == place.space && each.binding == place.slot &&
           each.kind == DeclaredKind::UniformBuffer;
  });
  if (found != info.bindings.end() && found->count != 1)
    bad_input("a member of an array of uniform buffers cannot be set");
  return found != info.bindings.end();
}

}  // namespace

Edits::Edits(const FrameFile& file, const std::vector<edit::Rule>& rules) {
  if (rules.empty()) return;
  const edit::Selection selection(file);
  for (const edit::Rule& rule : rules) {
    for (const edit::Selected& each : selection.events_of(rule))
      by_event[each.event].push_back(all.size());
    try {
      all.push_back({rule});
      if (rule.verb == edit::Verb::Replace)
        all.back().shader =
            load_shader(rule, read_file(edit::shader_path(rule), edit::kLargestShader));
    } catch (const Error& error) {
      rule.refuse(error.what());
    }
  }
}

const std::optional<edit::ConstantWords>& Edits::words_of(uint32_t rule,
                                                          const Shader& shader) const {
  const std::tuple key(rule, shader.code->hash, shader.specialisation);
  if (const auto known = words_.find(key); known != words_.end()) return known->second;
  std::optional<edit::ConstantWords> found;
  if (shader.problem.empty()) {
    found = edit::constant_words(all[rule].rule.constant, [&] {
      return reflection_json(shader.code->bytes, shader.specialisation);
    });
  }
  if (found && !uses_constants(shader.info, *found)) found.reset();
  return words_[key] = std::move(found);
}

}  // namespace fp::vk::editing
