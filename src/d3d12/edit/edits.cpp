#include "d3d12/edit/edits.h"

#include <algorithm>

#include "base/files.h"
#include "d3d12/stored/step_source.h"
#include "selection/selection.h"

namespace fp::edit {
Edits::Edits(const FrameFile& file, const std::vector<Rule>& rules) {
  if (rules.empty()) return;
  first_id = first_free_id(file);
  const Selection selection(file);
  for (const Rule& rule : rules) {
    const std::vector<Selected> events = selection.events_of(rule);
    for (const Selected& each : events) by_event[each.event].push_back(all.size());
    try {
      const bool replaces = rule.verb == Verb::Replace;
      all.push_back(edit_of(rule, replaces ? read_file(shader_path(rule), kLargestShader) : "",
                            std::ranges::any_of(events, &Selected::draws)));
    } catch (const Error& error) {
      rule.refuse(error.what());
    }
  }
}

const Bytes& Edits::compiled(const HlslSource& source, const Dialect& dialect) const {
  if (!may_compile) throw NeedsCompiler();
  return compiled_.of(source, dialect);
}

}  // namespace fp::edit
