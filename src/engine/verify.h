// Replays a capture, and holds each checkpoint to what the live run left.
#pragma once

#include <functional>
#include <map>

#include "base/error.h"
#include "engine/difference.h"
#include "engine/judgement.h"
#include "engine/precision_judge.h"
#include "engine/ran_on.h"

namespace fp {

struct CheckpointVerdict {
  int64_t event = 0;
  std::string call;
  int64_t resource = 0;
  std::string resource_name;
  int64_t subresource = 0;
  std::string kind;
  bool in_texels = false;
  uint64_t start = 0;  // A buffer's first byte, or a volume's first slice.

  bool edited = false;  // An event that a rule changed can write it.
  Verdict verdict = Verdict::Missing;
  Difference difference;
  std::string reason =
      "the replay did not reach it";  // For its verdict, where there is more to say.
  // Whether the live run's bytes equal what was there before. Empty if that is not known.
  std::optional<bool> unchanged;
  bool left_unchanged = false;   // The replay left what it found.
  std::optional<Ruling> ruling;  // Its versions are the live run's and the replay's.

  FP_FIELDS(event, call, resource, resource_name, subresource, kind, in_texels, start, edited,
            verdict, difference, reason, unchanged, left_unchanged)
};

struct Verification {
  std::map<uint64_t, CheckpointVerdict> checkpoints;  // By id.
  std::vector<std::string> problems;                  // Contents that could not be put back.
  std::set<uint64_t> not_put_back;                    // Their checkpoints, or 0.
  int64_t gaps = 0;
  Coverage coverage;
  std::string capture;  // Its identity.
  RanOn captured_on;
  RanOn replayed_on;
  EditResults edits;
  bool is_judged = false;

  uint64_t count(Verdict verdict) const;
  uint64_t unchanged() const;
  // `strict` fails on every difference, explained or not.
  ExitCode exit_code(bool strict) const;

  FP_FIELDS(checkpoints, problems, not_put_back, gaps, coverage, capture, captured_on, replayed_on,
            edits)
};

struct VerifyJob {
  static constexpr std::string_view kName = "verify";
  Verification run(JobSite& site) const;

  std::string file;
  Rules rules;
  std::optional<std::string> folder;  // Gets the bytes of each that differs, under its id.

  FP_FIELDS(file, rules, folder)
};

// Runs that job, and with `judge` holds each difference to its bounds.
Verification verify_on(Worker& worker, VerifyJob job, const std::optional<JudgeSettings>& judge,
                       const WorkerOptions& for_judge);

}  // namespace fp
