#include "d3d12/plan/summary.h"

namespace fp {

Summary summarise(std::span<const TapedList> lists, Objects& objects, api::Translator* translator,
                  bool all_is_taped) {
  Summary summary{
      .last_calls = std::vector<uint32_t>(lists.size()),
      .splits_queries = all_is_taped && std::ranges::none_of(lists, &TapedList::foreign)};
  uint32_t stretch = 0;
  bool could_split = true;
  const auto see = [&](const Action& action) {
    if (could_split) stretch = action.first_number();
    summary.last_calls[action.list] = action.number;
    summary.has_enhanced_barriers |= std::ranges::any_of(action.barriers, is_enhanced);
    summary.reads_addresses |= action.addressed;
    if (action.addressed && stretch < action.first_number())
      summary.reading_stretches.insert(stretch);
    could_split = action.scope.may_split(summary.splits_queries) &&
                  (!lists[action.list].foreign || action.ends_list);
  };
  interpret(lists, objects, see, translator);
  return summary;
}

}  // namespace fp
