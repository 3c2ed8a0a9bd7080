#include "engine/time_job.h"

#include "inspect/markers.h"

namespace fp {
namespace {

constexpr std::array kTimedKindNames{"submission", "pass", "compute", "other", "draw", "dispatch"};

class RowNamer {
 public:
  explicit RowNamer(const FrameFile& file)
      : markers_(file),
        event_(file.prepare("SELECT call, e.marker, pass, pipeline FROM events e "
                            "LEFT JOIN draw_rows d ON d.event = e.id WHERE e.id = ?")),
        shaders_(file.prepare("SELECT stage, shader FROM pipeline_shaders WHERE pipeline = ?")) {}

  void name(TimedRow& row, bool with_shaders) {
    if (!event_.with(row.last_event).step()) return;
    const std::vector<MarkerId> at_end = markers_.path(MarkerId(event_.integer(1)));
    if (!event_.with(row.first_event).step()) return;
    const std::vector<MarkerId> at_start = markers_.path(MarkerId(event_.integer(1)));
    const auto parting = std::ranges::mismatch(at_start, at_end).in1;
    if (parting != at_start.begin()) row.marker = joined(markers_.path_names(parting[-1]), " > ");
    row.call = event_.string(0);
    if (row.kind != "submission") row.pass = event_.integer(2);
    if (!with_shaders) return;
    for (shaders_.with(event_.integer(3)); shaders_.step();)
      row.shaders[shaders_.string(0)] = shaders_.string(1);
  }

 private:
  MarkerTree markers_;
  Statement event_;
  Statement shaders_;
};

void add_rows(TimeResult& result, const FrameFile& file, const FrameTimes& times) {
  RowNamer namer(file);
  std::vector<int64_t> frames;
  for (const auto& [key, samples] : times.samples) {
    const auto [first_event, kind] = key;
    TimedRow row{.kind = kTimedKindNames.at(std::to_underlying(kind)),
                 .first_event = first_event,
                 .last_event = samples.last_event,
                 .queue = static_cast<int64_t>(samples.queue),
                 .time = spread_of(samples.nanoseconds)};
    const bool is_event = kind == TimedKind::Draw || kind == TimedKind::Dispatch;
    namer.name(row, is_event);
    if (kind != TimedKind::Submission) {
      (is_event ? result.events : result.parts).push_back(std::move(row));
      continue;
    }
    result.submissions.push_back(std::move(row));
    frames.resize(result.runs);
    for (size_t run = 0; run < result.runs; ++run) frames[run] += samples.nanoseconds.at(run);
  }
  result.frame = spread_of(frames);
}

}  // namespace

TimeResult TimeJob::run(JobSite& site) const {
  const FrameFile capture(file);
  const uint64_t levels = no_draws ? 2 : 3;
  const uint64_t all_runs = warmup + runs * levels;
  // The levels take turns, so that a GPU whose clocks drift affects them alike.
  const FrameTimes times =
      site.load(capture)->time(all_runs, [&, progress = site.progress()](uint64_t run) {
        progress("Timing", run, all_runs);
        return TimedRun{static_cast<TimingLevel>(run % levels), run >= warmup};
      });
  TimeResult result{.file = file,
                    .capture = capture_identity(capture),
                    .captured_on = captured_on(capture),
                    .replayed_on = site.device().ran_on(),
                    .runs = runs,
                    .warmup = warmup,
                    .gaps = capture.count("gaps"),
                    .problems = {times.problems.begin(), times.problems.end()}};
  add_rows(result, capture, times);
  return result;
}

}  // namespace fp
