#include "report/corpus_report.h"

#include "base/characters.h"
#include "report/html.h"
#include "report/output.h"
#include "report/verify_report.h"

namespace fp {
namespace {

using enum FileOutcome;

constexpr size_t kMostDetails = 20;

// Those that need attention first.
constexpr std::array kOutcomes{Failed, Timeout, BadFile, Differs, Incomplete, Known, Passed};

size_t count_of(const std::vector<FileLine>& results, FileOutcome outcome) {
  return std::ranges::count(results, outcome, &FileLine::outcome);
}

std::string totals_text(const std::vector<FileLine>& results) {
  std::vector<std::string> counts;
  for (const FileOutcome outcome : kOutcomes) {
    if (const size_t count = count_of(results, outcome); count > 0 || outcome == Passed)
      counts.push_back(text("{} {}", count, outcome_name(outcome)));
  }
  return count_text(results.size(), "file") + ": " + joined(counts, ", ");
}

bool was_replayed(const FileLine& result) { return !result.replayed_on.runtime.empty(); }

std::set<std::string> all_of(const std::vector<FileLine>& results, RanOn FileLine::* side) {
  std::set<std::string> all;
  for (const FileLine& result : results) {
    if (was_replayed(result)) all.insert(ran_on_text(result.*side));
  }
  return all;
}

std::string ran_on_lines(const FileLine& result) {
  return was_replayed(result) ? runs_text(result.captured_on, result.replayed_on) + "\n" : "";
}

std::string test_case(const FileLine& result) {
  const std::string notes = markup_escaped(joined(result.notes, "\n"));
  std::string xml =
      text("    <testcase classname=\"frameproof.verify\" name=\"{}\" time=\"{:.3f}\">\n",
           markup_escaped(escaped(result.file)), result.seconds);
  if (result.outcome == Known) {
    xml += text("      <skipped message=\"{}\"/>\n", markup_escaped(joined(result.reasons, "; ")));
  } else if (result.outcome != Passed) {
    xml += text("      <{0} type=\"{1}\" message=\"{2}\">{3}</{0}>\n",
                result.outcome == Differs || result.outcome == Incomplete ? "failure" : "error",
                outcome_name(result.outcome), markup_escaped(result.summary), notes);
  }
  return xml + text("      <system-out>{}\n{}{}</system-out>\n    </testcase>\n",
                    markup_escaped(result.summary), markup_escaped(ran_on_lines(result)), notes);
}

std::string page_row(const FileLine& result) {
  const std::string notes = joined(result.notes, "\n");
  const std::string more = ran_on_lines(result) + notes;
  const std::string summary = markup_escaped(result.summary);
  return text(
      "<tr><td class=\"{}\">{}</td><td>{}</td><td class=\"number\">{:.1f}</td><td>{}</td></tr>\n",
      result.outcome == Passed  ? "good"
      : result.outcome == Known ? "warn"
                                : "bad",
      outcome_name(result.outcome), markup_escaped(result.file), result.seconds,
      more.empty() ? summary
                   : text("<details{}><summary>{}</summary><pre>{}</pre></details>",
                          notes.empty() ? "" : " open", summary, markup_escaped(more)));
}

}  // namespace

FileLine::FileLine(const FileResult& result, bool strict)
    : file(result.file), outcome(result.outcome), seconds(result.seconds), reasons(result.reasons) {
  if (result.verification) {
    summary = counts_text(*result.verification);
    notes = findings_text(result.unexcused(), strict, kMostDetails);
    captured_on = result.verification->captured_on;
    replayed_on = result.verification->replayed_on;
  } else {
    std::istringstream lines(result.error);
    std::getline(lines, summary);
    for (std::string line; std::getline(lines, line);) notes.push_back(line);
  }
  notes.insert(notes.end(), reasons.begin(), reasons.end());
  for (const size_t line : result.unused_lines)
    notes.push_back(text("line {} of the known differences no longer applies to this file", line));
}

Json file_result_json(const FileResult& result) {
  const ExitCode code = exit_code_of(result.outcome);
  Json report{
      {"file", result.file}, {"exit_code", static_cast<int>(code)}, {"error", result.error}};
  if (result.verification) {
    report = verification_json(result.file, *result.verification, code);
    for (Json& each : report["checkpoints"]) {
      if (result.excused.contains(each["checkpoint"].get<uint64_t>())) each["known"] = true;
    }
  }
  report["outcome"] = outcome_name(result.outcome);
  report["seconds"] = result.seconds;
  report["unused_known_lines"] = result.unused_lines;
  return report;
}

void print_file_result(const FileLine& result) {
  print_line(
      escaped(text("{:<10} {}: {}", outcome_name(result.outcome), result.file, result.summary)));
  for (const std::string& note : result.notes) print_line(text("{:<12} {}", "", escaped(note)));
}

void print_corpus_totals(const std::vector<FileLine>& results) {
  for (const std::string& on : all_of(results, &FileLine::captured_on))
    print_line("Captured on " + escaped(on));
  for (const std::string& on : all_of(results, &FileLine::replayed_on))
    print_line("Replayed on " + escaped(on));
  print_line(totals_text(results));
}

std::string corpus_junit(const std::string& title, const std::vector<FileLine>& results) {
  double seconds = 0;
  std::string cases;
  for (const FileLine& result : results) {
    seconds += result.seconds;
    cases += test_case(result);
  }
  const std::string attributes =
      text(R"(name="{}" tests="{}" failures="{}" errors="{}" skipped="{}" time="{:.3f}")",
           markup_escaped(title), results.size(),
           count_of(results, Differs) + count_of(results, Incomplete),
           count_of(results, BadFile) + count_of(results, Failed) + count_of(results, Timeout),
           count_of(results, Known), seconds);
  return text(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {0}>\n  <testsuite {0}>\n{1}"
      "  </testsuite>\n</testsuites>\n",
      attributes, cases);
}

std::string corpus_page(const std::string& title, const std::vector<FileLine>& results) {
  std::string body = text("<p>{}</p>\n<dl class=\"facts\">\n", totals_text(results));
  for (const std::string& on : all_of(results, &FileLine::captured_on))
    body += text("<dt>Captured on</dt><dd>{}</dd>\n", markup_escaped(on));
  for (const std::string& on : all_of(results, &FileLine::replayed_on))
    body += text("<dt>Replayed on</dt><dd>{}</dd>\n", markup_escaped(on));
  body +=
      "</dl>\n<table>\n"
      "<tr><th>Outcome</th><th>File</th><th class=\"number\">Seconds</th><th>Result</th></tr>\n";
  for (const FileOutcome outcome : kOutcomes) {
    for (const FileLine& result : results) {
      if (result.outcome == outcome) body += page_row(result);
    }
  }
  return html_page(title, body + "</table>\n");
}

}  // namespace fp
