#include "cli/verify_summary.h"

#include <algorithm>
#include <set>

#include "cli/html.h"

namespace fp {
namespace {

using enum FileOutcome;

// Those that need attention first.
constexpr std::array kOutcomes{Failed, Timeout, BadFile, Differs, Incomplete, Known, Passed};

size_t count_of(const std::vector<FileResult>& results, FileOutcome outcome) {
  return std::ranges::count(results, outcome, &FileResult::outcome);
}

std::string totals_text(const std::vector<FileResult>& results) {
  std::vector<std::string> counts;
  for (const FileOutcome outcome : kOutcomes) {
    if (const size_t count = count_of(results, outcome); count > 0 || outcome == Passed)
      counts.push_back(text("{} {}", count, outcome_name(outcome)));
  }
  return count_text(results.size(), "file") + ": " + joined(counts, ", ");
}

bool was_replayed(const FileResult& result) { return !result.replayed_on.runtime.empty(); }

std::set<std::string> all_of(const std::vector<FileResult>& results, RanOn FileResult::* side) {
  std::set<std::string> all;
  for (const FileResult& result : results) {
    if (was_replayed(result)) all.insert(ran_on_text(result.*side));
  }
  return all;
}

std::vector<std::string> notes_of(const FileResult& result) {
  std::vector<std::string> notes = result.details;
  notes.insert(notes.end(), result.reasons.begin(), result.reasons.end());
  for (const size_t line : result.unused_lines)
    notes.push_back(text("line {} of the known differences no longer applies to this file", line));
  return notes;
}

std::string ran_on_lines(const FileResult& result) {
  return was_replayed(result) ? runs_text(result.captured_on, result.replayed_on) + "\n" : "";
}

std::string test_case(const FileResult& result) {
  const std::string notes = markup_escaped(joined(notes_of(result), "\n"));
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

std::string page_row(const FileResult& result) {
  const std::string notes = joined(notes_of(result), "\n");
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

void print_file_result(const FileResult& result) {
  print_line(
      escaped(text("{:<10} {}: {}", outcome_name(result.outcome), result.file, result.summary)));
  for (const std::string& note : notes_of(result)) print_line(text("{:<12} {}", "", escaped(note)));
}

void print_corpus_totals(const std::vector<FileResult>& results) {
  for (const std::string& on : all_of(results, &FileResult::captured_on))
    print_line("Captured on " + escaped(on));
  for (const std::string& on : all_of(results, &FileResult::replayed_on))
    print_line("Replayed on " + escaped(on));
  print_line(totals_text(results));
}

std::string corpus_junit(const std::string& title, const std::vector<FileResult>& results) {
  double seconds = 0;
  std::string cases;
  for (const FileResult& result : results) {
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

std::string corpus_page(const std::string& title, const std::vector<FileResult>& results) {
  std::string body = text("<p>{}</p>\n<dl class=\"facts\">\n", totals_text(results));
  for (const std::string& on : all_of(results, &FileResult::captured_on))
    body += text("<dt>Captured on</dt><dd>{}</dd>\n", markup_escaped(on));
  for (const std::string& on : all_of(results, &FileResult::replayed_on))
    body += text("<dt>Replayed on</dt><dd>{}</dd>\n", markup_escaped(on));
  body +=
      "</dl>\n<table>\n"
      "<tr><th>Outcome</th><th>File</th><th class=\"number\">Seconds</th><th>Result</th></tr>\n";
  for (const FileOutcome outcome : kOutcomes) {
    for (const FileResult& result : results) {
      if (result.outcome == outcome) body += page_row(result);
    }
  }
  return html_page(title, body + "</table>\n");
}

}  // namespace fp
