#include "report/compare_report.h"

#include "base/characters.h"
#include "engine/ran_on.h"
#include "report/checkpoint_text.h"
#include "report/coverage_report.h"
#include "report/ruling_report.h"

namespace fp::comparing {
namespace {

std::string_view unit_name(ErrorUnit unit) { return unit == ErrorUnit::Words ? "words" : "texels"; }

std::string largest_text(const TexelError& error) {
  if (error.unit == ErrorUnit::Words) return text("{}", error.largest);
  return count_text(error.largest, error.unit == ErrorUnit::Ulps ? "ULP" : "step");
}

Json place_json(const CheckpointInfo& checkpoint, const TexelError& error) {
  if (error.unit == ErrorUnit::Words) return {{"offset", checkpoint.start + error.first * 4}};
  const uint64_t layer = error.first / checkpoint.width / checkpoint.height;
  return {{"x", error.first % checkpoint.width},
          {"y", error.first / checkpoint.width % checkpoint.height},
          {"z", checkpoint.start + layer % checkpoint.depth},
          {"sample", layer / checkpoint.depth}};
}

Json error_json(const CheckpointInfo& checkpoint, const TexelError& error) {
  return {{"unit", unit_name(error.unit)},
          {"count", error.count},
          {"total", error.total},
          {"first", place_json(checkpoint, error)},
          {"max_error", error.largest},
          {"error_unit", error.unit == ErrorUnit::Ulps ? "ulps" : "steps"},
          {"not_finite", error.not_finite},
          {"outliers", error.outliers},
          {"psnr", or_null(error.psnr)}};
}

SideNames names_of(const Comparison& comparison, size_t pair) {
  const auto [expected, actual] = comparison.pairs[pair];
  return {comparison.sides[expected].name, comparison.sides[actual].name};
}

Json pair_json(const Comparison& comparison, Pair pair) {
  return {{"expected", comparison.sides[pair.expected].name},
          {"actual", comparison.sides[pair.actual].name}};
}

Json compared_json(const Comparison& comparison, const Compared& row) {
  const CheckpointInfo& each = row.checkpoint;
  Json json{{"checkpoint", std::to_underlying(each.id)},
            {"event", std::to_underlying(each.event)},
            {"call", row.checkpoint.call},
            {"kind", each.kind},
            {"pass", or_null(each.pass)},
            {"resource", std::to_underlying(each.resource)},
            {"resource_name", each.resource_name},
            {"subresource", each.subresource},
            {"format", each.is_buffer() ? Json() : Json(each.format)},
            {"unchanged", or_null(row.unchanged)}};
  for (size_t side = kLive + 1; side < comparison.sides.size(); ++side)
    json["distinct_results"][comparison.sides[side].name] = row.results[side].distinct.size();
  for (size_t pair = 0; pair < comparison.pairs.size(); ++pair) {
    const Finding& finding = row.findings[pair];
    Json entry = pair_json(comparison, comparison.pairs[pair]);
    entry["verdict"] = match_name(finding.match);
    if (!finding.reason.empty()) entry["reason"] = finding.reason;
    if (finding.error.count > 0) entry.update(error_json(each, finding.error));
    if (finding.ruling) entry["judge"] = ruling_json(*finding.ruling, names_of(comparison, pair));
    json["comparisons"].push_back(std::move(entry));
  }
  return json;
}

Json first_json(const Comparison& comparison, const FirstDifference& first) {
  Json json = pair_json(comparison, comparison.pairs[first.pair]);
  json.update(
      Json{{"checkpoint", std::to_underlying(first.row->checkpoint.id)},
           {"pass", or_null(first.row->checkpoint.pass)},
           {"event", or_null(first.event)},
           {"call", first.event ? Json(first.call) : Json()},
           {"reference", first.reference ? Json(comparison.sides[*first.reference].name) : Json()},
           {"explanation", first.explanation},
           {"evidence", Json()},
           {"cut", first.cut.empty() ? Json() : Json(first.cut.string())},
           {"error", first.failure ? Json(first.failure->message) : Json()}});
  if (first.evidence) {
    const CheckpointInfo& target = first.evidence->row->checkpoint;
    json["evidence"] = error_json(target, first.evidence->error);
    json["evidence"]["checkpoint"] = std::to_underlying(target.id);
  }
  return json;
}

void add_sentences(const Comparison& comparison, const FirstDifference& first,
                   std::vector<std::string>& lines) {
  const CheckpointInfo& checkpoint = first.row->checkpoint;
  lines.push_back(text("First difference: {} at checkpoint {}, {}{}.",
                       pair_text(comparison, comparison.pairs[first.pair]), checkpoint.id,
                       resource_text(checkpoint),
                       checkpoint.pass ? text(", in pass {}", *checkpoint.pass) : ""));
  lines.push_back((first.event ? text("It arises at event {} ({}). ", *first.event, first.call)
                               : "It is not narrowed to one call. ") +
                  first.explanation);
  if (first.evidence) {
    lines.push_back(text("There {} differs in {}.", resource_text(first.evidence->row->checkpoint),
                         error_text(first.evidence->error)));
  }
  if (const WrongValue* wrong = first.wrong_value())
    std::ranges::move(wrong_value_sentences(*wrong, names_of(comparison, first.pair)),
                      std::back_inserter(lines));
  if (first.event && first.row->findings[first.pair].match == Match::Varies)
    lines.emplace_back("The results vary, so another run may point to another call.");
  if (!first.cut_note.empty()) lines.push_back(first.cut_note);
}

}  // namespace

ExitCode Report::exit_code() const {
  const bool failed = first && first->failure && first->failure->code == ExitCode::RuntimeFailed;
  return failed ? ExitCode::RuntimeFailed : comparison.exit_code();
}

std::string pair_text(const Comparison& comparison, Pair pair) {
  return text("{} against {}", comparison.sides[pair.actual].name,
              comparison.sides[pair.expected].name);
}

std::string error_text(const TexelError& error) {
  std::string words = text("{} of {} {}, by up to {}", error.count, error.total,
                           unit_name(error.unit), largest_text(error));
  if (error.not_finite > 0) words += text(", {} by a NaN or an infinity", error.not_finite);
  return error.psnr ? words + text(", PSNR {:.1f} dB", *error.psnr) : words;
}

std::string tolerance_text(const Tolerance& tolerance) {
  std::vector<std::string> flags;
  const auto add = [&](std::string_view flag, const auto& limit) {
    if (limit) flags.push_back(text("{} {}", flag, *limit));
  };
  add("--max-ulps", tolerance.ulps);
  add("--max-steps", tolerance.steps);
  add("--max-word-error", tolerance.words);
  add("--max-outliers", tolerance.outliers);
  add("--min-psnr", tolerance.psnr);
  if (tolerance.rounding) flags.emplace_back("--rounding");
  return joined(flags, " ");
}

std::vector<std::string> report_sentences(const Report& report) {
  const Comparison& comparison = report.comparison;
  std::vector<std::string> lines;
  for (const Side& side : comparison.sides) {
    if (side.failure) lines.push_back(text("{} failed: {}", side.name, side.failure->message));
    for (const std::string& problem : side.problems)
      lines.push_back(text("On {}, {}", side.name, problem));
  }
  if (report.first) add_sentences(comparison, *report.first, lines);
  if (comparison.gaps > 0) {
    lines.push_back(gaps_text(comparison.gaps));
  }
  if (const auto writes = uncompared_lines(comparison.coverage); !writes.empty())
    lines.push_back(joined(writes, "\n"));
  std::ranges::move(coverage_notes(comparison.coverage, comparison.unchanged()),
                    std::back_inserter(lines));
  if (comparison.rows.empty())
    lines.emplace_back("The capture has no checkpoint, so nothing was compared.");
  return lines;
}

std::vector<Column> finding_columns() {
  return {{"Checkpoint", Align::Right},
          {"Event", Align::Right},
          {"Kind"},
          {"Resource"},
          {"Pair"},
          {"Verdict"},
          {"Detail"}};
}

Row finding_row(const Comparison& comparison, const Compared& row, size_t pair) {
  const Finding& finding = row.findings[pair];
  std::vector<std::string> details;
  if (finding.error.count > 0) details.push_back(error_text(finding.error));
  if (!finding.reason.empty()) details.push_back(finding.reason);
  if (finding.ruling) details.push_back(ruling_text(*finding.ruling, names_of(comparison, pair)));
  for (const size_t side : {comparison.pairs[pair].expected, comparison.pairs[pair].actual}) {
    if (const size_t results = row.results[side].distinct.size(); results > 1)
      details.push_back(text("{} gave {} results", comparison.sides[side].name, results));
  }
  return {text("{}", row.checkpoint.id),
          text("{}", row.checkpoint.event),
          row.checkpoint.kind,
          resource_text(row.checkpoint),
          pair_text(comparison, comparison.pairs[pair]),
          std::string(match_name(finding.match)),
          joined(details, "; ")};
}

void print_report(const Report& report, bool all) {
  const Comparison& comparison = report.comparison;
  for (const Side& side : comparison.sides)
    print_line(escaped(text("{}: {}", side.name, ran_on_text(side.on))));
  if (const std::string flags = tolerance_text(comparison.settings.tolerance); !flags.empty())
    print_line("Tolerance: " + flags);

  std::optional<Table> table;
  for (const Compared& row : comparison.rows) {
    for (size_t pair = 0; pair < comparison.pairs.size(); ++pair) {
      const auto [expected, actual] = comparison.pairs[pair];
      const Match match = row.findings[pair].match;
      const bool after_failure = match == Match::Missing && (comparison.sides[expected].failure ||
                                                             comparison.sides[actual].failure);
      if (!all && (match == Match::Identical || after_failure)) continue;
      if (!table) table.emplace(finding_columns());
      table->add(finding_row(comparison, row, pair));
    }
  }
  if (table) table->print();

  for (const std::string& sentence : report_sentences(report)) {
    for (size_t start = 0, end = 0; end != std::string::npos; start = end + 1) {
      end = sentence.find('\n', start);
      print_line(escaped((start > 0 ? "  " : "") + sentence.substr(start, end - start)));
    }
  }
  for (size_t pair = 0; pair < comparison.pairs.size(); ++pair) {
    const auto count = [&](Match match) { return comparison.count(pair, match); };
    print_line(text(
        "{}: {} identical, {} within tolerance, {} differ, {}{} order-dependent, {} missing{}{}",
        pair_text(comparison, comparison.pairs[pair]), count(Match::Identical),
        count(Match::WithinTolerance), count(Match::Differs),
        comparison.settings.repeat > 1 ? text("{} vary, ", count(Match::Varies)) : "",
        count(Match::OrderDependent), count(Match::Missing),
        count(Match::Unexplained) > 0 ? text(", {} unexplained", count(Match::Unexplained)) : "",
        comparison.settings.judge
            ? text("; {} allowed, {} wrong, {} undecided", count(Match::Allowed),
                   count(Match::Wrong), count(Match::Undecided))
            : ""));
  }
}

void print_report_json(const Report& report) {
  const Comparison& comparison = report.comparison;
  const Tolerance& tolerance = comparison.settings.tolerance;
  Json json{{"file", comparison.file.path().string()},
            {"exit_code", static_cast<int>(report.exit_code())},
            {"captured_on", ran_on_json(comparison.sides[kLive].on)},
            {"replayed_on", Json::array()},
            {"repeat", comparison.settings.repeat},
            {"tolerance",
             {{"max_ulps", or_null(tolerance.ulps)},
              {"max_steps", or_null(tolerance.steps)},
              {"max_word_error", or_null(tolerance.words)},
              {"max_outliers", or_null(tolerance.outliers)},
              {"min_psnr", or_null(tolerance.psnr)},
              {"rounding", tolerance.rounding}}},
            {"gaps", comparison.gaps},
            {"unchanged", comparison.unchanged()}};
  add_coverage_json(comparison.coverage, json);
  for (const Side& side : std::span(comparison.sides).subspan(kLive + 1)) {
    Json entry{{"name", side.name}};
    entry.update(ran_on_json(side.on));
    entry["error"] = side.failure ? Json(side.failure->message) : Json();
    entry["problems"] = side.problems;
    json["replayed_on"].push_back(std::move(entry));
  }
  for (size_t pair = 0; pair < comparison.pairs.size(); ++pair) {
    Json entry = pair_json(comparison, comparison.pairs[pair]);
    for (const Match match : comparison.matches())
      entry[std::string(match_name(match))] = comparison.count(pair, match);
    json["pairs"].push_back(std::move(entry));
  }
  json["first_difference"] = report.first ? first_json(comparison, *report.first) : Json();
  Json& checkpoints = json["checkpoints"] = Json::array();
  for (const Compared& row : comparison.rows) checkpoints.push_back(compared_json(comparison, row));
  print_json(json);
}

}  // namespace fp::comparing
