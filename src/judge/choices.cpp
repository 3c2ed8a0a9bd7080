#include "judge/choices.h"

#include <algorithm>
#include <span>

namespace fp::judge {

uint32_t Ways::choose(uint32_t options) {
  const uint32_t choice = choices_++;
  if (turned_ < turns_.size())
    return turns_[turned_].choice == choice ? turns_[turned_++].option : 0;
  for (uint32_t option = 1; finds_ && option < options; ++option) {
    if (found_.size() + 1 == kMostWays) {
      is_cut_short = true;
      break;
    }
    found_.emplace_back(turns_).push_back({.choice = choice, .option = option});
  }
  return 0;
}

void Ways::repeat() {
  turned_ = choices_ = 0;
  finds_ = false;
}

bool Ways::next() {
  repeat();
  turns_.clear();
  finds_ = taken_ < found_.size();
  if (finds_) turns_ = found_[taken_++];
  return finds_;
}

void Choices::begin(uint32_t threads, uint32_t in_team) {
  runs_ = 1;
  if (!has_chosen_ && threads == threads_.size() && in_team == in_team_) return;
  has_chosen_ = false;
  in_team_ = in_team;
  threads_.assign(threads, {});
  teams_.assign((threads + in_team - 1) / in_team, {});
}

uint32_t Choices::choose(uint32_t thread, bool is_shared, uint32_t options) {
  has_chosen_ = true;
  return (is_shared ? teams_[thread / in_team_].shared : threads_[thread]).choose(options);
}

bool Choices::next() {
  if (!has_chosen_) return false;
  const bool is_last = runs_++ == kMostRuns;
  for (size_t index = 0; index < teams_.size(); ++index) {
    Team& team = teams_[index];
    const std::span own =
        std::span(threads_)
            .subspan(index * in_team_)
            .first(std::min<size_t>(in_team_, threads_.size() - index * in_team_));
    team.runs = false;
    for (Ways& each : own) team.runs |= each.next();
    if (team.runs) {
      team.shared.repeat();
    } else if ((team.runs = team.shared.next())) {
      for (Ways& each : own) {
        const bool was_cut_short = each.is_cut_short;
        each = {};
        each.is_cut_short = was_cut_short;
      }
    }
    team.is_cut_short |= team.shared.is_cut_short || (team.runs && is_last);
  }
  return !is_last && std::ranges::any_of(teams_, &Team::runs);
}

}  // namespace fp::judge
