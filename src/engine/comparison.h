// Replays a capture on each runtime, and holds the results to the live run and to each other.
#pragma once

#include "engine/checkpoint_judge.h"
#include "engine/precision_judge.h"
#include "inspect/texel_error.h"

namespace fp::comparing {

enum class Match : uint8_t {
  Identical,
  WithinTolerance,
  OrderDependent,
  Unexplained,
  Differs,
  Varies,
  Missing,
  Allowed,
  Undecided,
  Wrong
};

std::string_view match_name(Match match);

// The live run, or a runtime.
struct Side {
  std::string name;  // "live", "A", "B", ...
  RuntimeRequest choice;
  RanOn on;
  std::set<std::string> problems;
  std::set<uint64_t> not_put_back;
  std::optional<Failure> failure;
};
constexpr size_t kLive = 0;

// Two sides, of which the earlier is the expected one.
struct Pair {
  size_t expected = 0;
  size_t actual = 0;
};

// One checkpoint on one side. Of several runs, the one that is farthest from the live run counts.
struct Result {
  std::string hash;  // Empty if it was not read.
  std::string why_not = "the replay did not reach it";
  std::set<std::string> distinct;  // The hashes of all runs.
  TexelError from_live;
  Judgement worst;  // Of all runs, against the live one.
  bool left_unchanged = false;
};

struct Finding {
  Match match = Match::Missing;
  TexelError error;
  std::string reason;            // Where there is more to say.
  std::optional<Ruling> ruling;  // Its versions are the expected and the actual one.
};

struct Compared {
  CheckpointInfo checkpoint;
  std::vector<Result> results;    // By side.
  std::vector<Finding> findings;  // By pair.
  std::optional<bool> unchanged;  // As CheckpointJudge tells.
};

struct CompareSettings {
  std::vector<RuntimeRequest> runtimes;
  Progress progress = [](auto...) {};
  Tolerance tolerance;
  uint32_t repeat = 1;
  bool strict = false;
  std::optional<JudgeSettings> judge;
};

class Comparison {
 public:
  Comparison(const FrameFile& capture, CompareSettings wanted);

  // A quiet one, on that side's runtime.
  Worker worker_for(size_t side) const;

  // Of a result that was read.
  Bytes bytes_of(const Compared& row, size_t side) const;
  const Finding& finding(const Compared& row, size_t side, size_t other) const;
  // Those that it can give.
  std::vector<Match> matches() const;
  bool fails(Match match) const;
  uint64_t count(size_t pair, Match match) const;
  uint64_t unchanged() const;
  ExitCode exit_code() const;

  const FrameFile& file;
  CompareSettings settings;
  std::vector<Side> sides;
  std::vector<Pair> pairs;  // Those with the live run come first.
  std::vector<Compared> rows;
  int64_t gaps = 0;
  Coverage coverage;

 private:
  void replay_on(size_t side);
  Finding judge(const Compared& row, Pair pair);
  void judge_precision();
  JudgedSide judged_side(size_t side) const;
  Judgement order_between(const Compared& row, Pair pair);
  std::filesystem::path kept_file(const Compared& row, size_t side) const;

  ScratchFolder kept_;
  CheckpointJudge judge_{file};
};

}  // namespace fp::comparing
