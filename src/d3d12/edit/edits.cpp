#include "d3d12/edit/edits.h"

#include <algorithm>
#include <fstream>

#include "base/files.h"
#include "d3d12/shader/library.h"
#include "d3d12/stored/step_source.h"
#include "rules/selection.h"

namespace fp::edit {
namespace {

Stage stage_of_hlsl(const Rule& rule, bool draws) {
  if (rule.replacement.stage) return *rule.replacement.stage;
  if (rule.selector.shaders.size() == 1) return rule.selector.shaders.begin()->first;
  if (draws) bad_input("it needs stage=, to say which of a draw's shaders to replace");
  return Stage::Compute;
}

void load_shader(Edit& edit, bool draws) {
  const std::filesystem::path path = shader_path(edit.rule);
  const std::string bytes = read_file(path, kLargestShader);
  if (!bytes.starts_with("DXBC")) {
    edit.stage = stage_of_hlsl(edit.rule, draws);
    edit.shader = HlslSource{path, decoded_text(bytes), edit.rule.replacement.entry, edit.stage};
    return;
  }
  edit.stage = read_shader(edit.shader.emplace<Bytes>(bytes.begin(), bytes.end())).stage;
  if (edit.stage == Stage::Library ||
      edit.stage != edit.rule.replacement.stage.value_or(edit.stage))
    bad_input("{} is compiled as {}", path.string(), stage_name(edit.stage));
}

}  // namespace

Edits::Edits(const FrameFile& file, const std::vector<Rule>& rules) {
  if (rules.empty()) return;
  first_id = first_free_id(file);
  const Selection selection(file);
  for (const Rule& rule : rules) {
    const std::vector<Selected> events = selection.events_of(rule);
    for (const Selected& each : events) by_event[each.event].push_back(all.size());
    Edit& edit = all.emplace_back(rule);
    try {
      if (rule.verb == Verb::Replace)
        load_shader(edit, std::ranges::any_of(events, &Selected::draws));
    } catch (const Error& error) {
      rule.refuse(error.what());
    }
  }
}

const Bytes& Edits::compiled(const HlslSource& source, const Dialect& dialect) const {
  if (!may_compile) throw NeedsCompiler();
  Bytes& bytecode =
      compiled_[{source.file.string(), source.text, source.entry, source.stage, dialect}];
  if (bytecode.empty())
    bytecode =
        dialect.dxil_model.empty() ? compile_to_dxbc(source) : compile_to_dxil(source, dialect);
  return bytecode;
}

}  // namespace fp::edit
