#include "cli/verify_files.h"

#include <algorithm>
#include <atomic>
#include <future>
#include <nlohmann/json.hpp>
#include <set>
#include <thread>

#include "cli/verify_report.h"

namespace fp {
namespace {

constexpr size_t kMostDetails = 20;
constexpr size_t kLongestError = 4000;

struct FinishedChild : ChildResult {
  double seconds = 0;
};

FinishedChild verify_in_child(const std::filesystem::path& file, const CorpusSettings& settings) {
  std::vector<std::string> words{"verify", file.string(), "--json"};
  if (words[1].starts_with('-')) words[1].insert(0, "./");
  if (settings.strict) words.emplace_back("--strict");
  words.insert(words.end(), settings.words.begin(), settings.words.end());
  const auto start = std::chrono::steady_clock::now();
  FinishedChild child;
  try {
    child = {run_child(words, settings.time_limit)};
  } catch (const Error& error) {
    child = {{.exit_code = static_cast<int>(ExitCode::RuntimeFailed), .errors = error.what()}};
  }
  child.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  return child;
}

// Our own message, without what the runtime logged before it.
std::string error_of(const ChildResult& child) {
  constexpr std::string_view kOurs = "frameproof: ";
  const size_t ours = child.errors.find(kOurs);
  std::string error =
      ours != std::string::npos
          ? child.errors.substr(ours + kOurs.size(), kLongestError)
          : text("the process ended with code {} and no report\n{}", child.exit_code,
                 child.errors.substr(std::max(child.errors.size(), kLongestError) - kLongestError));
  return error.erase(error.find_last_not_of(" \r\n") + 1);
}

// Judges one file, and notes which lines of the known differences that took.
class Judge {
 public:
  Judge(const std::filesystem::path& file, const CorpusSettings& settings) : settings_(settings) {
    result.file = file.string();
    for (const KnownDifference& entry : settings.known) {
      if (entry.names(file)) entries_.push_back(&entry);
    }
  }

  void judge(const FinishedChild& child) {
    result.seconds = child.seconds;
    const bool reported = !child.timed_out && child.exit_code >= 0 &&
                          child.exit_code < static_cast<int>(ExitCode::RuntimeFailed);
    // A runtime may log to standard output too.
    const size_t start = std::min(child.output.find("{\n"), child.output.size());
    if (reported) report = Json::parse(child.output.substr(start), nullptr, false);
    const FileOutcome outcome =
        report.contains("checkpoints") ? judge_report() : judge_error(child);
    const bool fine =
        outcome == FileOutcome::Passed ||
        (outcome != FileOutcome::Differs &&
         is_known([&](const KnownDifference& entry) { return entry.expected == outcome; }));
    result.outcome = !fine ? outcome : used_.empty() ? FileOutcome::Passed : FileOutcome::Known;
    for (const KnownDifference* entry : entries_) {
      if (used_.contains(entry)) {
        result.reasons.push_back(text("known from line {}{}{}", entry->line,
                                      entry->reason.empty() ? "" : ": ", entry->reason));
      } else if (result.outcome <= FileOutcome::Incomplete && report.contains("checkpoints")) {
        result.unused_lines.push_back(entry->line);
      }
    }
    report["file"] = result.file;
    report["exit_code"] = static_cast<int>(exit_code_of(result.outcome));
    report["outcome"] = outcome_name(result.outcome);
    report["seconds"] = result.seconds;
    report["unused_known_lines"] = result.unused_lines;
  }

  FileResult result;
  Json report;

 private:
  bool is_known(auto applies) {
    bool known = false;
    for (const KnownDifference* entry : entries_) {
      if (!applies(*entry)) continue;
      used_.insert(entry);
      known = true;
    }
    return known;
  }

  // The child has named nothing, so the replay is described as it was asked for.
  std::string timeout_text() const {
    RanOn captured;
    try {
      // Opening a pipe would block here too.
      if (std::filesystem::is_regular_file(result.file))
        captured = captured_on(FrameFile(result.file));
    } catch (const std::runtime_error&) {
      captured = {};
    }
    const auto& [runtime, adapter] = settings_.runtime;
    return text("it was stopped at the time limit of {} s\n{}", settings_.time_limit->count(),
                runs_text(captured, {runtime.empty() ? "system" : runtime, adapter}));
  }

  FileOutcome judge_error(const ChildResult& child) {
    const std::string error = child.timed_out ? timeout_text() : error_of(child);
    report = {{"file", result.file}, {"exit_code", 0}, {"error", error}};
    for (size_t at = 0, end = 0; at <= error.size(); at = end + 1) {
      end = std::min(error.find('\n', at), error.size());
      (at == 0 ? result.summary : result.details.emplace_back()) = error.substr(at, end - at);
    }
    if (child.timed_out) return FileOutcome::Timeout;
    return child.exit_code == static_cast<int>(ExitCode::BadInput) ? FileOutcome::BadFile
                                                                   : FileOutcome::Failed;
  }

  FileOutcome judge_report() {
    result.captured_on = ran_on_from(report.at("captured_on"));
    result.replayed_on = ran_on_from(report.at("replayed_on"));
    Verification rest = verification_from(report);
    result.summary = counts_text(rest);
    for (Json& json : report.at("checkpoints")) {
      const uint64_t id = json.at("checkpoint");
      CheckpointVerdict& each = rest.checkpoints.at(id);
      if (each.verdict == Verdict::Identical || each.verdict == Verdict::Missing) continue;
      if (!is_known([&](const KnownDifference& entry) { return entry.covers(id, each); })) continue;
      json["known"] = true;
      each.verdict = Verdict::Identical;
    }
    result.details = findings_text(rest, settings_.strict, kMostDetails);
    switch (rest.exit_code(settings_.strict)) {
      case ExitCode::Fine: return FileOutcome::Passed;
      case ExitCode::Difference: return FileOutcome::Differs;
      default: return FileOutcome::Incomplete;
    }
  }

  const CorpusSettings& settings_;
  std::vector<const KnownDifference*> entries_;
  std::set<const KnownDifference*> used_;
};

}  // namespace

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

std::vector<FileResult> verify_files(
    const std::vector<std::filesystem::path>& files, const CorpusSettings& settings,
    const std::function<void(const FileResult&, const Json& report)>& each) {
  std::vector<std::packaged_task<FinishedChild()>> tasks;
  std::vector<std::future<FinishedChild>> children;
  for (const std::filesystem::path& file : files) {
    tasks.emplace_back([&] { return verify_in_child(file, settings); });
    children.push_back(tasks.back().get_future());
  }
  std::atomic<size_t> next = 0;
  std::vector<std::jthread> workers;
  while (workers.size() < std::min<size_t>(settings.jobs, files.size())) {
    workers.emplace_back([&](const std::stop_token& stop) {
      for (size_t index = 0; !stop.stop_requested() && (index = next++) < tasks.size();)
        tasks[index]();
    });
  }

  std::vector<FileResult> results;
  for (size_t index = 0; index < files.size(); ++index) {
    Judge judge(files[index], settings);
    judge.judge(children[index].get());
    each(judge.result, judge.report);
    results.push_back(std::move(judge.result));
  }
  return results;
}

}  // namespace fp
