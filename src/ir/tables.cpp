#include "ir/tables.h"

namespace fp::ir {

void find_tables(Module& module) {
  std::vector<bool> is_written(module.variables.size());
  for (const Op& op : module.ops) {
    if (op.code == Code::Store || op.code == Code::Atomic) is_written[op.place] = true;
  }
  for (const auto [variable, written] : std::views::zip(module.variables, is_written)) {
    if (variable.space == Space::Private && !written && !variable.initial.empty())
      variable.space = Space::Table;
  }
}

}  // namespace fp::ir
