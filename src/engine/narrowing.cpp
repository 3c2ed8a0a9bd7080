#include "engine/narrowing.h"

#include "engine/cut_job.h"
#include "engine/readings.h"

namespace fp::comparing {
namespace {

constexpr uint64_t kSweepBytes = 512 * kMiB;
constexpr uint64_t kWidestSweep = 128;

bool agrees(Match match) {
  return match == Match::Identical || match == Match::WithinTolerance || match == Match::Allowed;
}

// A runtime that fails against the live run comes before two that only fail against each other.
std::optional<FirstDifference> first_failing(const Comparison& comparison) {
  for (const Compared& row : comparison.rows) {
    for (size_t pair = 0; pair < comparison.pairs.size(); ++pair) {
      if (comparison.fails(row.findings[pair].match))
        return FirstDifference{&row, pair, comparison.pairs[pair].actual};
    }
  }
  return std::nullopt;
}

// The runtime nearest to the live run, among those whose result is not the suspect's.
std::optional<size_t> reference_for(const Comparison& comparison, const FirstDifference& first) {
  std::optional<size_t> other;
  for (size_t side = kLive + 1; side < comparison.sides.size(); ++side) {
    if (side == first.suspect) continue;
    const Match match = comparison.finding(*first.row, side, first.suspect).match;
    if (match == Match::Identical || match == Match::Missing) continue;
    if (agrees(comparison.finding(*first.row, kLive, side).match)) return side;
    if (!other) other = side;
  }
  return other;
}

// Those that a replay runs.
std::vector<uint64_t> draws_of(const FrameFile& file, uint64_t pass) {
  Statement rows = file.prepare(
      "SELECT event FROM draw_rows WHERE pass = ? AND event NOT IN"
      " (SELECT event FROM gaps WHERE kind = 'unsupported' AND event IS NOT NULL) ORDER BY event");
  std::vector<uint64_t> draws;
  for (rows.with(pass); rows.step();) draws.push_back(rows.integer(0));
  return draws;
}

bool can_sweep(const FrameFile& file, const CheckpointInfo& target) {
  return file
      .prepare(
          "SELECT 1 FROM passes p JOIN event_rows e ON e.id = p.first_event"
          " JOIN submissions s ON s.id = e.submission WHERE p.id = ?1 AND p.last_event = ?2"
          " AND NOT EXISTS (SELECT 1 FROM barriers WHERE resource = ?3"
          "   AND event BETWEEN p.first_event AND p.last_event)"
          " AND NOT EXISTS (SELECT 1 FROM event_rows x JOIN call_names c ON c.id = x.call"
          " WHERE c.kind = 'predicate' AND x.id BETWEEN s.first_event AND p.last_event)")
      .with(target.pass, target.event, target.resource)
      .step();
}

// Each round reads the targets after evenly spaced draws on both runtimes, and goes on between the
// last of those draws where they agree and the first where they do not.
class Search {
 public:
  Search(const Comparison& comparison, FirstDifference& first)
      : comparison_(comparison),
        first_(first),
        reference_(comparison.worker_for(*first.reference)),
        suspect_(comparison.worker_for(first.suspect)) {
    const auto between = [&](const Compared& row) {
      return comparison.finding(row, *first.reference, first.suspect).match;
    };
    // Two results may be within tolerance of each other, and only one of the live run's.
    const bool by_bits = between(*first.row) == Match::WithinTolerance;
    if (!by_bits) tolerance_ = comparison.settings.tolerance;
    uint64_t bytes = 1;
    for (const Compared& row : comparison.rows) {
      const CheckpointInfo& each = row.checkpoint;
      if (each.kind != "target" || each.pass != first.row->checkpoint.pass) continue;
      if (&row != first.row && !comparison.fails(between(row))) continue;
      targets_.push_back(&row);
      bytes += each.size;
      if (!can_sweep(comparison.file, each)) way_ = ReadingWay::StopAfter;
    }
    if (way_ == ReadingWay::Sweep)
      width_ = std::clamp<uint64_t>(kSweepBytes / bytes, 1, kWidestSweep);
  }

  // Throws an Error if a runtime fails.
  void run(std::span<const uint64_t> draws) {
    size_t low = 0;              // They agree after the draws before this.
    size_t high = draws.size();  // They differ after this one, if it is one.
    while (low < high) {
      comparison_.settings.progress("Narrowing", draws.size() - (high - low), draws.size());
      const size_t count = std::min<size_t>(width_, high - low);
      std::vector<uint64_t> chosen;
      for (size_t n = 1; n <= count; ++n)
        chosen.push_back(draws[low + n * (high - low) / (count + 1)]);
      // A runtime that is a little off is often so from the first draw on.
      if (low == 0 && count > 1) chosen[0] = draws[0];
      const size_t agreeing = first_differing(way_, chosen);
      const auto index_of = [&](uint64_t draw) {
        return std::ranges::lower_bound(draws, draw) - draws.begin();
      };
      if (agreeing > 0) low = index_of(chosen[agreeing - 1]) + 1;
      if (agreeing < count) high = index_of(chosen[agreeing]);
    }
    conclude(draws, high);
  }

 private:
  void conclude(std::span<const uint64_t> draws, size_t found) {
    const std::string& reference = comparison_.sides[*first_.reference].name;
    const std::string& suspect = comparison_.sides[first_.suspect].name;
    if (found == draws.size()) {
      first_.explanation = text(
          "{} and {} agreed after the pass's last draw when they ran again. One of them may vary "
          "(--repeat tells), or the difference comes from how the pass ends.",
          reference, suspect);
    } else if (found == 0 && first_differing(ReadingWay::StopBefore, {draws[0]}) == 0) {
      first_.explanation = text(
          "{} and {} differ before the pass's first draw, so look at the clear, copy or resolve "
          "that wrote the target.",
          reference, suspect);
    } else {
      first_.event = draws[found];
      const bool sound = agrees(comparison_.finding(*first_.row, kLive, *first_.reference).match);
      first_.explanation = text(
          "It is draw {} of the pass's {}: {} and {} agree before it and differ after it. {} {} "
          "the live run at the pass's end{}.",
          found + 1, draws.size(), reference, suspect, reference,
          sound ? "matches" : "also differs from", sound ? "" : ", so either may be wrong here");
    }
  }

  // Its index, or the count of the draws. What differs there becomes the evidence.
  size_t first_differing(ReadingWay way, const std::vector<uint64_t>& draws) {
    ReadingRequest request{way, {}, draws};
    for (const Compared* row : targets_)
      request.targets.push_back(std::to_underlying(row->checkpoint.id));
    const Readings expected(reference_, comparison_.file, request);
    const Readings actual(suspect_, comparison_.file, request);
    for (size_t index = 0; index < draws.size(); ++index) {
      for (const Compared* row : targets_) {
        const ReadingId id{std::to_underlying(row->checkpoint.id), EventId{draws[index]}};
        if (hash_in(expected, id, *first_.reference) == hash_in(actual, id, first_.suspect))
          continue;
        Evidence seen{row, read_reading(expected.file_of(id)), read_reading(actual.file_of(id))};
        seen.error = measure_error(row->checkpoint, seen.expected, seen.actual, tolerance_);
        if (seen.error.tolerated) continue;
        first_.evidence = std::move(seen);
        return index;
      }
    }
    return draws.size();
  }

  const std::string& hash_in(const Readings& readings, ReadingId id, size_t side) const {
    if (readings.hashes.contains(id)) return readings.hashes.at(id);
    Failure failure =
        readings.failure.value_or(Failure{ExitCode::Incomplete, "a target was not read"});
    if (readings.unread.contains(id)) failure.message = readings.unread.at(id);
    throw Error(failure.code, text("on {}, {}", comparison_.sides[side].name, failure.message));
  }

  const Comparison& comparison_;
  FirstDifference& first_;
  Worker reference_, suspect_;
  Tolerance tolerance_;
  std::vector<const Compared*> targets_;
  ReadingWay way_ = ReadingWay::Sweep;
  uint64_t width_ = 1;
};

void narrow_pass(const Comparison& comparison, bool search, FirstDifference& first) {
  const std::vector<uint64_t> draws = draws_of(comparison.file, *first.row->checkpoint.pass);
  if (search && first.reference && !draws.empty()) {
    try {
      Search(comparison, first).run(draws);
    } catch (const Error& error) {
      first.evidence.reset();
      first.failure = {error.code(), error.what()};
      first.explanation = text("The search for the draw failed: {}", error.what());
    }
  } else if (draws.size() == 1) {
    first.event = draws[0];
    first.explanation =
        "It is the pass's only draw. A clear or a copy before it was not ruled out.";
  } else if (draws.empty()) {
    first.explanation = "Replay skips the pass's draws; see the capture's gaps.";
  } else if (!search) {
    first.explanation = "--no-narrow left the pass's draws unexamined.";
  } else {
    first.explanation = text(
        "There is no reference for the pass's {} draws: the live run has only the pass's end. To "
        "find the draw, add a --runtime that gives another result there.",
        draws.size());
  }
}

// A search would stop at the first draw that rounds otherwise.
void name_author(const Author& author, FirstDifference& first) {
  if (author.event != 0 && author.is_alone) {
    first.event = author.event;
    first.explanation = "No other call has a part in the worst wrong value.";
  } else {
    first.explanation =
        author.event == 0
            ? "No call should have written the worst wrong value."
            : text("Several calls have a part in the worst wrong value, and event {} is the last.",
                   author.event);
  }
}

}  // namespace

std::optional<FirstDifference> first_difference(const Comparison& comparison, bool search) {
  std::optional<FirstDifference> first = first_failing(comparison);
  if (!first) return first;
  first->reference = reference_for(comparison, *first);
  const CheckpointInfo& checkpoint = first->row->checkpoint;
  if (first->wrong_value() && (checkpoint.pass || checkpoint.deferred)) {
    name_author(first->wrong_value()->author, *first);
  } else if (checkpoint.kind == "target" && checkpoint.pass) {
    narrow_pass(comparison, search, *first);
  } else if ((checkpoint.kind == "output" || checkpoint.kind == "transfer") &&
             !checkpoint.deferred &&
             !comparison.file.prepare("SELECT 1 FROM call_names WHERE name = ? AND kind = 'pass'")
                  .with(first->row->checkpoint.call)
                  .step()) {
    first->event = std::to_underlying(checkpoint.event);
    first->explanation = "The checkpoint follows that call directly.";
  } else {
    first->explanation = "This checkpoint follows no single draw or dispatch.";
  }
  first->call = comparison.file.call_at(first->event);
  return first;
}

void cut_difference(const Comparison& comparison, const std::filesystem::path& output,
                    FirstDifference& first) {
  const std::optional<uint64_t> pass = first.row->checkpoint.pass;
  if ((!first.event && !pass) || first.row->checkpoint.kind == "transfer") {
    first.cut_note = "No cut was written, since the difference is in no draw, dispatch or pass.";
    return;
  }
  const size_t side = first.reference.value_or(first.suspect);
  const std::string& name = comparison.sides[side].name;
  const std::string kind = first.event ? "event" : "pass";
  const uint64_t id = first.event ? *first.event : *pass;
  try {
    const FrameFile& file = comparison.file;
    const CutJob job{file.path().string(),
                     first.event ? cut_of_event(file, id) : cut_of_pass(file, id), output.string()};
    const CutFile cut = comparison.worker_for(side).run(job);
    if (!cut.summary.failure.empty())
      runtime_failed("the cut is written, but its calls failed here: {}", cut.summary.failure);
  } catch (const Error& error) {
    first.cut_note = text("The cut failed on {}: {}", name, error.what());
    if (!first.failure) first.failure = current_failure();
    return;
  }
  first.cut = output;
  first.cut_note = text("{} is a cut of {} {}. What the live run did not copy came from {}.",
                        output.string(), kind, id, name);
}

}  // namespace fp::comparing
