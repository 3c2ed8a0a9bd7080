#include "cli/time_runs.h"

#include <algorithm>

#include "cli/progress.h"
#include "d3d12/edit/looped_steps.h"
#include "d3d12/replay/frame_timer.h"
#include "inspect/markers.h"

namespace fp {
namespace {

std::string kind_text(TimedKind kind) {
  constexpr std::array kNames{"submission", "pass", "compute", "other", "draw", "dispatch"};
  return kNames.at(std::to_underlying(kind));
}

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

void add_rows(TimeResult& result, const FrameFile& file, const FrameTimer& timer) {
  RowNamer namer(file);
  std::vector<int64_t> frames;
  for (const auto& [key, samples] : timer.samples()) {
    const auto [first_event, kind] = key;
    TimedRow row{.kind = kind_text(kind),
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

TimeResult time_frame(const FrameFile& file, ID3D12Device* device, ReplayOptions options,
                      const TimeSettings& settings) {
  options.checkpoints = false;
  options.undefined_contents = false;
  const uint64_t levels = settings.no_draws ? 2 : 3;
  const uint64_t all_runs = settings.warmup + settings.runs * levels;
  FileSteps stored(file);
  edit::LoopedSteps looped(stored, all_runs);
  ProgressBar bar("Timing");
  // The levels take turns, so that a GPU whose clocks drift affects them alike.
  FrameTimer timer(device, options.watchdog, [&] {
    const uint64_t run = looped.finished_runs();
    bar.update(run, all_runs);
    return TimedRun{static_cast<TimingLevel>(run % levels), run >= settings.warmup};
  });
  replay(looped, device, timer, options);

  Statement gaps = file.prepare("SELECT count(*) FROM gaps");
  gaps.step();
  TimeResult result{.file = file.path().string(),
                    .capture = capture_identity(file),
                    .captured_on = captured_on(file),
                    .runs = settings.runs,
                    .warmup = settings.warmup,
                    .gaps = gaps.integer(0),
                    .problems = {timer.problems().begin(), timer.problems().end()}};
  add_rows(result, file, timer);
  return result;
}

}  // namespace fp
