#include "d3d12/plan/plan.h"

namespace fp {

void Plan::append(Plan next) {
  for (Split& split : next.splits) split.copy += copies.size();
  const auto join = [](auto& first, auto& second) {
    first.insert(first.end(), std::move_iterator(second.begin()), std::move_iterator(second.end()));
  };
  join(copies, next.copies);
  join(splits, next.splits);
  join(passes, next.passes);
  join(gaps, next.gaps);
  join(unreplayable, next.unreplayable);
  join(addressed, next.addressed);
  join(records, next.records);
  join(sifted, next.sifted);
}

void Plan::leave_out(uint32_t call) {
  if (!is_left_out(call)) unreplayable.insert(std::ranges::upper_bound(unreplayable, call), call);
}

}  // namespace fp
