#include "engine/comparison.h"

#include "engine/backends.h"
#include "engine/difference.h"
#include "engine/ran_on.h"
#include "engine/readings.h"

namespace fp::comparing {
namespace {

auto severity(const TexelError& error) {
  return std::tuple(error.count > 0 && !error.tolerated, error.not_finite, error.largest,
                    error.count);
}

}  // namespace

std::string_view match_name(Match match) {
  constexpr std::array kNames{
      "identical", "within_tolerance", "order_dependent", "unexplained", "differs",
      "varies",    "missing",          "allowed",         "undecided",   "wrong"};
  return kNames.at(std::to_underlying(match));
}

Worker Comparison::worker_for(size_t side) const {
  return {backend_of(file), sides[side].choice, {.quiet = true}};
}

Comparison::Comparison(const FrameFile& capture, CompareSettings wanted)
    : file(capture), settings(std::move(wanted)), sides{{.name = "live", .on = captured_on(file)}} {
  for (const RuntimeRequest& choice : settings.runtimes) {
    sides.push_back(
        {std::string(1, static_cast<char>('A' + sides.size() - 1)), choice, {choice.runtime}});
  }
  for (size_t expected = 0; expected < sides.size(); ++expected) {
    for (size_t actual = expected + 1; actual < sides.size(); ++actual)
      pairs.push_back({expected, actual});
  }
  for (const CheckpointInfo& checkpoint : list_checkpoints(file)) {
    rows.push_back({checkpoint, std::vector<Result>(sides.size())});
    rows.back().results[kLive].hash = checkpoint.blob;
    rows.back().unchanged = judge_.is_unchanged(checkpoint);
  }
  gaps = file.count("gaps");
  coverage = backend_of(file).coverage(file);

  for (size_t side = kLive + 1; side < sides.size(); ++side) {
    for (uint32_t run = 0; run < settings.repeat && !sides[side].failure; ++run) {
      settings.progress("Replaying", (side - 1) * settings.repeat + run,
                        (sides.size() - 1) * settings.repeat);
      replay_on(side);
    }
  }
  for (Compared& row : rows) {
    for (const Pair pair : pairs) row.findings.push_back(judge(row, pair));
  }
  if (settings.judge) judge_precision();
}

void Comparison::replay_on(size_t side) {
  Worker worker = worker_for(side);
  const Readings readings(worker, file, {});
  if (!worker.replayed_on().runtime.empty()) sides[side].on = worker.replayed_on();
  sides[side].problems.insert(readings.problems.begin(), readings.problems.end());
  sides[side].not_put_back.insert(readings.not_put_back.begin(), readings.not_put_back.end());
  sides[side].failure = readings.failure;
  for (Compared& row : rows) {
    const ReadingId id{std::to_underlying(row.checkpoint.id)};
    Result& result = row.results[side];
    if (readings.unread.contains(id)) result.why_not = readings.unread.at(id);
    const auto hash = readings.hashes.find(id);
    if (hash == readings.hashes.end() || !result.distinct.insert(hash->second).second) continue;
    if (hash->second != row.checkpoint.blob) {
      const Bytes live = bytes_of(row, kLive);
      const Bytes replayed = read_reading(readings.file_of(id));
      const auto prior = readings.priors.find(id);
      const std::optional<bool> left_unchanged = judge_.left_unchanged(
          row.checkpoint, hash->second, prior == readings.priors.end() ? "" : prior->second);
      result.left_unchanged |= left_unchanged == true;
      const Judgement judgement = judge_.judge(row.checkpoint, live, replayed, left_unchanged);
      result.worst = std::ranges::max(result.worst, judgement, {}, &Judgement::verdict);
      const TexelError error = measure_error(row.checkpoint, live, replayed, settings.tolerance);
      if (severity(error) <= severity(result.from_live)) continue;
      result.from_live = error;
      std::filesystem::rename(readings.file_of(id), kept_file(row, side));
    } else if (!result.hash.empty()) {
      continue;
    }
    result.hash = hash->second;
  }
}

Finding Comparison::judge(const Compared& row, Pair pair) {
  const Result& expected = row.results[pair.expected];
  const Result& actual = row.results[pair.actual];
  for (const size_t side : {pair.expected, pair.actual}) {
    if (row.results[side].hash.empty())
      return {.reason = text("on {}, {}", sides[side].name, row.results[side].why_not)};
  }
  const bool varies = expected.distinct.size() > 1 || actual.distinct.size() > 1;
  if (expected.hash == actual.hash && !varies) return {Match::Identical};

  const TexelError error = expected.hash == row.checkpoint.blob
                               ? actual.from_live
                               : measure_error(row.checkpoint, bytes_of(row, pair.expected),
                                               bytes_of(row, pair.actual), settings.tolerance);
  // Two sides that vary may agree on their worst result, and still do not match.
  if (error.tolerated || (error.count == 0 && actual.from_live.tolerated))
    return {Match::WithinTolerance, error};
  const Judgement order = order_between(row, pair);
  const Match match = order.verdict == Verdict::OrderDependent ? Match::OrderDependent
                      : order.verdict == Verdict::Unexplained  ? Match::Unexplained
                      : varies                                 ? Match::Varies
                                                               : Match::Differs;
  return {.match = match, .error = error, .reason = std::string(order.reason)};
}

// Two runtimes that both depart from the live run may still be only another order of each other.
Judgement Comparison::order_between(const Compared& row, Pair pair) {
  const Result& expected = row.results[pair.expected];
  const Result& actual = row.results[pair.actual];
  const Judgement worst = std::ranges::max(actual.worst, expected.worst, {}, &Judgement::verdict);
  const bool both_depart =
      expected.hash != row.checkpoint.blob && actual.hash != row.checkpoint.blob;
  if (!both_depart || expected.distinct.size() > 1 || actual.distinct.size() > 1) return worst;
  return judge_.judge(row.checkpoint, bytes_of(row, pair.expected), bytes_of(row, pair.actual),
                      expected.left_unchanged || actual.left_unchanged);
}

JudgedSide Comparison::judged_side(size_t side) const {
  const auto row_of = [this](const CheckpointInfo& checkpoint) -> const Compared& {
    return *std::ranges::find(rows, checkpoint.id,
                              [](const Compared& row) { return row.checkpoint.id; });
  };
  return {
      .departs =
          [=](const CheckpointInfo& each) { return row_of(each).results[side].hash != each.blob; },
      .bytes = [=, this](const CheckpointInfo& each) -> std::optional<Bytes> {
        if (row_of(each).results[side].hash.empty()) return std::nullopt;
        return bytes_of(row_of(each), side);
      },
      .not_put_back = sides[side].not_put_back,
      .on = sides[side].on,
      .is_live = side == kLive};
}

void Comparison::judge_precision() {
  PrecisionJudge judge(file, *settings.judge, {.quiet = true, .progress = settings.progress});
  for (Compared& row : rows) {
    // By the two hashes, since a runtime often matches the live run.
    std::map<std::pair<std::string, std::string>, Ruling> known;
    for (const auto [pair, finding] : std::views::zip(pairs, row.findings)) {
      if (finding.error.count == 0 || finding.match == Match::WithinTolerance) continue;
      const Result &expected = row.results[pair.expected], &actual = row.results[pair.actual];
      const std::pair hashes(expected.hash, actual.hash);
      if (!known.contains(hashes))
        known[hashes] =
            judge.rule(row.checkpoint, {judged_side(pair.expected), judged_side(pair.actual)});
      finding.ruling = known.at(hashes);
      const Verdict before =
          finding.match == Match::OrderDependent ? Verdict::OrderDependent : Verdict::Differs;
      const Verdict verdict =
          verdict_after(*finding.ruling, before, expected.left_unchanged || actual.left_unchanged);
      // Only one of a runtime's several results was judged.
      const bool varies = expected.distinct.size() > 1 || actual.distinct.size() > 1;
      if (verdict == before || (varies && verdict != Verdict::Wrong)) continue;
      finding.match = verdict == Verdict::Wrong     ? Match::Wrong
                      : verdict == Verdict::Allowed ? Match::Allowed
                                                    : Match::Undecided;
      finding.reason.clear();
    }
  }
}

std::filesystem::path Comparison::kept_file(const Compared& row, size_t side) const {
  return kept_.path() / text("{}-{}", sides[side].name, row.checkpoint.id);
}

Bytes Comparison::bytes_of(const Compared& row, size_t side) const {
  if (row.results[side].hash != row.checkpoint.blob) return read_reading(kept_file(row, side));
  return checkpoint_bytes(file, row.checkpoint, std::nullopt);
}

const Finding& Comparison::finding(const Compared& row, size_t side, size_t other) const {
  const auto pair = std::ranges::find_if(pairs, [&](Pair each) {
    return each.expected == std::min(side, other) && each.actual == std::max(side, other);
  });
  return row.findings.at(pair - pairs.begin());
}

std::vector<Match> Comparison::matches() const {
  using enum Match;
  std::vector all{Identical, WithinTolerance, OrderDependent, Unexplained,
                  Differs,   Varies,          Missing};
  if (settings.judge) all.insert(all.end(), {Allowed, Undecided, Wrong});
  return all;
}

bool Comparison::fails(Match match) const {
  using enum Match;
  return match == Differs || match == Varies || match == Wrong ||
         (settings.strict &&
          (match == OrderDependent || match == Unexplained || match == Undecided));
}

uint64_t Comparison::count(size_t pair, Match match) const {
  return std::ranges::count(rows, match,
                            [&](const Compared& row) { return row.findings[pair].match; });
}

uint64_t Comparison::unchanged() const {
  return std::ranges::count(rows, std::optional(true), &Compared::unchanged);
}

ExitCode Comparison::exit_code() const {
  for (const ExitCode code : {ExitCode::RuntimeFailed, ExitCode::BadInput}) {
    for (const Side& side : sides) {
      if (side.failure && side.failure->code == code) return code;
    }
  }
  bool whole = !rows.empty() && gaps == 0 && coverage.uncompared.empty() &&
               std::ranges::all_of(sides, [](const Side& side) { return side.problems.empty(); });
  for (const Compared& row : rows) {
    for (const Finding& each : row.findings) {
      if (fails(each.match)) return ExitCode::Difference;
      whole &= each.match != Match::Missing && each.match != Match::Unexplained &&
               each.match != Match::Undecided;
    }
  }
  return whole ? ExitCode::Fine : ExitCode::Incomplete;
}

}  // namespace fp::comparing
