// Goes through the ways that threads can take where rounding leaves a choice, one run after
// another.
#pragma once

#include <cstdint>
#include <vector>

namespace fp::judge {

// docs/judging.md states these.
constexpr size_t kMostWays = 32;
constexpr uint32_t kMostRuns = 128;

// The ways of one thread, or of several together. Those with the fewest unlikely turns come first.
class Ways {
 public:
  // Which of so many options this run takes. 0 is the likeliest.
  uint32_t choose(uint32_t options);
  // False if none is left. It then takes the likeliest again.
  bool next();
  void repeat();

  bool is_cut_short = false;

 private:
  struct Turn {
    uint32_t choice = 0;
    uint32_t option = 0;
  };

  std::vector<std::vector<Turn>> found_;
  std::vector<Turn> turns_;
  size_t taken_ = 0;
  size_t turned_ = 0;
  uint32_t choices_ = 0;
  bool finds_ = true;
};

// A team is the threads that can see each other's values: a quad, a group, or one alone.
class Choices {
 public:
  void begin(uint32_t threads, uint32_t in_team);
  // A shared choice is one whose result can reach the team. Others are tried in all threads at
  // once.
  uint32_t choose(uint32_t thread, bool is_shared, uint32_t options);
  // False if no team needs another run.
  bool next();

  bool runs_again(uint32_t thread) const { return teams_[thread / in_team_].runs; }
  bool is_cut_short(uint32_t thread) const {
    return threads_[thread].is_cut_short || teams_[thread / in_team_].is_cut_short;
  }

 private:
  struct Team {
    Ways shared;
    bool runs = true;
    bool is_cut_short = false;
  };

  std::vector<Ways> threads_;
  std::vector<Team> teams_;
  uint32_t in_team_ = 1;
  uint32_t runs_ = 0;
  bool has_chosen_ = false;
};

// One thread at one operation. With no `choices` it takes the likeliest.
struct Crossing {
  Choices* choices = nullptr;
  uint32_t thread = 0;
  bool is_shared = false;

  // One of the whole numbers from `least` to `most`.
  double pick(double least, double most, double likeliest) const {
    if (least == most || !choices) return likeliest;
    const auto options = static_cast<uint32_t>(most - least) + 1;
    return least + (static_cast<uint32_t>(likeliest - least) +
                    choices->choose(thread, is_shared, options)) %
                       options;
  }
};

}  // namespace fp::judge
