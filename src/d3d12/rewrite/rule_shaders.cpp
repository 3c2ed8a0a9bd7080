#include "d3d12/rewrite/rule_shaders.h"

#include "rules/rule_files.h"

namespace fp::edit {
namespace {

Stage stage_of_hlsl(const Rule& rule, bool draws) {
  if (rule.replacement.stage) return *rule.replacement.stage;
  if (rule.selector.shaders.size() == 1) return rule.selector.shaders.begin()->first;
  if (draws) bad_input("it needs stage=, to say which of a draw's shaders to replace");
  return Stage::Compute;
}

}  // namespace

Edit edit_of(const Rule& rule, const std::string& file, bool draws) {
  Edit edit{rule};
  if (rule.verb != Verb::Replace) return edit;
  const std::filesystem::path path = shader_path(rule);
  if (!file.starts_with("DXBC")) {
    edit.stage = stage_of_hlsl(rule, draws);
    edit.shader = HlslSource{path, decoded_text(file), rule.replacement.entry, edit.stage};
    return edit;
  }
  edit.stage = read_shader(edit.shader.emplace<Bytes>(file.begin(), file.end())).stage;
  if (edit.stage == Stage::Library || edit.stage != rule.replacement.stage.value_or(edit.stage))
    bad_input("{} is compiled as {}", path.string(), stage_name(edit.stage));
  return edit;
}

const Bytes& CompiledShaders::of(const HlslSource& source, const Dialect& dialect) {
  Bytes& bytecode = all_[{source.file.string(), source.text, source.entry, source.stage, dialect}];
  if (bytecode.empty())
    bytecode =
        dialect.dxil_model.empty() ? compile_to_dxbc(source) : compile_to_dxil(source, dialect);
  return bytecode;
}

}  // namespace fp::edit
