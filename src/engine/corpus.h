// Verifies many captures, each in a worker of its own, and holds them to the known differences.
#pragma once

#include "engine/known_differences.h"
#include "engine/worker.h"

namespace fp {

struct CorpusSettings {
  RuntimeRequest runtime;
  Rules rules;
  uint32_t jobs = 1;
  TimeLimit time_limit;
  bool strict = false;
  std::optional<JudgeSettings> judge;
  std::vector<KnownDifference> known;
};

struct FileResult {
  std::string file;
  FileOutcome outcome = FileOutcome::Passed;
  double seconds = 0;
  std::optional<Verification> verification;
  std::string error;                 // Why there is none.
  std::set<uint64_t> excused;        // The checkpoints whose difference is known.
  std::vector<std::string> reasons;  // The known differences that applied.
  std::vector<size_t> unused_lines;  // Those that name the file and did not.

  // The verification, as if those checkpoints were identical.
  Verification unexcused() const;
};

ExitCode exit_code_of(FileOutcome outcome);

// Takes the outcome of a file that has no verification, and settles the outcome of any.
void apply_known_differences(const CorpusSettings& settings, FileResult& result);

// `each` is called on this thread, in the order of the files.
void verify_files(const std::vector<std::filesystem::path>& files, const CorpusSettings& settings,
                  const std::function<void(const FileResult&)>& each);

}  // namespace fp
