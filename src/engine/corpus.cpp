#include "engine/corpus.h"

#include <atomic>
#include <future>

#include "engine/backends.h"

namespace fp {
namespace {

// The worker has named nothing, so the replay is described as it was asked for.
std::string runs_as_asked(const std::string& file, const RuntimeRequest& asked) {
  RanOn captured;
  try {
    // Opening a pipe would block here too.
    if (std::filesystem::is_regular_file(file)) captured = captured_on(FrameFile(file));
  } catch (const std::runtime_error&) {
    captured = {};
  }
  return runs_text(captured, {asked.runtime.empty() ? "system" : asked.runtime, asked.adapter});
}

// A file that cannot be opened is left to the worker, which has a time limit and says what is
// wrong.
const Backend& backend_to_try(const std::filesystem::path& file, const RuntimeRequest& asked) {
  return backend_named(
      FrameFile::api_of(file).value_or(std::string(backend_for_runtime(asked.runtime).api())));
}

FileResult verify_file(const std::filesystem::path& file, const CorpusSettings& settings) {
  FileResult result{.file = file.string()};
  const auto start = std::chrono::steady_clock::now();
  std::optional<Worker> worker;
  try {
    const WorkerOptions options{.quiet = true, .time_limit = settings.time_limit};
    worker.emplace(backend_to_try(file, settings.runtime), settings.runtime, options);
    result.verification =
        verify_on(*worker, {result.file, settings.rules}, settings.judge, options);
  } catch (const Error& error) {
    result.error = error.what();
    result.outcome =
        error.code() == ExitCode::BadInput ? FileOutcome::BadFile : FileOutcome::Failed;
    if (worker && worker->timed_out()) {
      result.outcome = FileOutcome::Timeout;
      if (worker->replayed_on().runtime.empty())
        result.error += "\n" + runs_as_asked(result.file, settings.runtime);
    }
  }
  result.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  apply_known_differences(settings, result);
  return result;
}

FileOutcome outcome_of(ExitCode code) {
  return code == ExitCode::Fine         ? FileOutcome::Passed
         : code == ExitCode::Difference ? FileOutcome::Differs
                                        : FileOutcome::Incomplete;
}

}  // namespace

Verification FileResult::unexcused() const {
  Verification rest = *verification;
  for (const uint64_t id : excused) rest.checkpoints.at(id).verdict = Verdict::Identical;
  return rest;
}

ExitCode exit_code_of(FileOutcome outcome) {
  switch (outcome) {
    case FileOutcome::Passed:
    case FileOutcome::Known: return ExitCode::Fine;
    case FileOutcome::Differs: return ExitCode::Difference;
    case FileOutcome::Incomplete: return ExitCode::Incomplete;
    case FileOutcome::BadFile: return ExitCode::BadInput;
    default: return ExitCode::RuntimeFailed;
  }
}

void apply_known_differences(const CorpusSettings& settings, FileResult& result) {
  std::map<const KnownDifference*, bool> used;  // Of those that name the file, in their order.
  for (const KnownDifference& entry : settings.known) {
    if (entry.names(result.file)) used[&entry] = false;
  }
  const auto is_known = [&](auto applies) {
    bool known = false;
    for (auto& [entry, is_used] : used) {
      if (applies(*entry)) known = is_used = true;
    }
    return known;
  };
  if (result.verification) {
    for (const auto& [id, each] : result.verification->checkpoints) {
      if (each.verdict == Verdict::Identical || each.verdict == Verdict::Missing ||
          each.verdict == Verdict::Allowed)
        continue;
      if (is_known([&](const KnownDifference& entry) { return entry.covers(id, each); }))
        result.excused.insert(id);
    }
    result.outcome = outcome_of(result.unexcused().exit_code(settings.strict));
  }
  const bool fine =
      result.outcome == FileOutcome::Passed ||
      (result.outcome != FileOutcome::Differs &&
       is_known([&](const KnownDifference& entry) { return entry.expected == result.outcome; }));
  for (const auto& [entry, is_used] : used) {
    if (is_used) {
      result.reasons.push_back(text("known from line {}{}{}", entry->line,
                                    entry->reason.empty() ? "" : ": ", entry->reason));
    } else if (result.verification) {
      result.unused_lines.push_back(entry->line);
    }
  }
  if (fine) result.outcome = result.reasons.empty() ? FileOutcome::Passed : FileOutcome::Known;
}

void verify_files(const std::vector<std::filesystem::path>& files, const CorpusSettings& settings,
                  const std::function<void(const FileResult&)>& each) {
  const Interrupts interrupts;  // So that one between two workers is not lost.
  std::vector<std::packaged_task<FileResult()>> tasks;
  std::vector<std::future<FileResult>> results;
  results.reserve(files.size());
  for (const std::filesystem::path& file : files)
    results.push_back(tasks.emplace_back([&] { return verify_file(file, settings); }).get_future());
  std::atomic<size_t> next = 0;
  std::vector<std::jthread> threads;
  while (threads.size() < std::min<size_t>(settings.jobs, files.size())) {
    threads.emplace_back([&](const std::stop_token& stop) {
      for (size_t index = 0; !stop.stop_requested() && (index = next++) < tasks.size();)
        std::exchange(tasks[index], {})();
    });
  }
  for (std::future<FileResult>& result : results) each(result.get());
}

}  // namespace fp
