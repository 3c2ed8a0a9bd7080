#include "engine/verify.h"

#include <algorithm>

#include "base/files.h"
#include "engine/checkpoint_judge.h"
#include "engine/readings.h"

namespace fp {
namespace {

// The first run replays the frame untouched, and stops at a difference. The second then puts the
// captured bytes back after every checkpoint, so that one fault is reported once.
class Verifier : public ReadingSink {
 public:
  Verifier(const FrameFile& file, Replayer& replayer, Progress progress,
           std::optional<std::filesystem::path> folder)
      : file_(file),
        replayer_(replayer),
        progress_(std::move(progress)),
        folder_(std::move(folder)),
        judge_(file) {
    for (const CheckpointInfo& each : list_checkpoints(file)) {
      const uint64_t id = std::to_underlying(each.id);
      result.checkpoints[id] = {.event = static_cast<int64_t>(each.event),
                                .call = each.call,
                                .resource = static_cast<int64_t>(each.resource),
                                .resource_name = each.resource_name,
                                .subresource = static_cast<int64_t>(each.subresource),
                                .kind = each.kind,
                                .in_texels = !each.is_buffer(),
                                .start = each.start,
                                .unchanged = judge_.is_unchanged(each)};
      expected_[id] = each;
    }
  }

  void run() {
    replayer_.read({}, *this);
    putting_back_ = first_difference_.has_value();
    if (putting_back_) replayer_.read({}, *this);
  }

  bool wants_prior(uint64_t id) override {
    return expected_.contains(id) && judge_.needs_prior_read(expected_.at(id));
  }

  void found_prior(uint64_t id, ByteView bytes) override {
    priors_[id] = to_hex(hash_bytes(bytes));
  }

  void found(ReadingId reading, ByteView bytes) override {
    const uint64_t id = reading.checkpoint;
    // Up to its first difference the untouched run stands. After it, the second does.
    const bool judged_by_second_run = first_difference_ && id > *first_difference_;
    if (!expected_.contains(id) || judged_by_second_run != putting_back_) return;
    progress_("Verifying", ++judged_, expected_.size());
    CheckpointVerdict& verdict = result.checkpoints.at(id);
    verdict.edited = replayer_.is_edited(id);
    judge(expected_.at(id), bytes, verdict);
    if (verdict.verdict != Verdict::Identical && !first_difference_) first_difference_ = id;
  }

  void unread(ReadingId id, const std::string& why) override {
    if (expected_.contains(id.checkpoint)) result.checkpoints.at(id.checkpoint).reason = why;
  }

  void unwritten(uint64_t checkpoint, const std::string& problem) override {
    result.not_put_back.insert(checkpoint);
    if (!std::ranges::contains(result.problems, problem)) result.problems.push_back(problem);
  }

  bool puts_back(uint64_t id, CopyKind /*kind*/) override {
    return putting_back_ && id >= first_difference_ && expected_.contains(id);
  }

  bool wants_more() override { return putting_back_ || !first_difference_; }

  Verification result;

 private:
  void judge(const CheckpointInfo& checkpoint, ByteView bytes, CheckpointVerdict& verdict) {
    const Bytes captured = file_.blob(checkpoint.blob);
    verdict.reason.clear();
    verdict.verdict = Verdict::Identical;
    if (std::ranges::equal(captured, bytes)) return;
    if (folder_) write_unflushed(*folder_ / text("{}", checkpoint.id), bytes);
    const std::optional<bool> left_unchanged = judge_.left_unchanged(
        checkpoint, to_hex(hash_bytes(bytes)), priors_[std::to_underlying(checkpoint.id)]);
    verdict.left_unchanged = left_unchanged == true;
    const Judgement judgement = judge_.judge(checkpoint, captured, bytes, left_unchanged);
    verdict.verdict = verdict.edited ? Verdict::Differs : judgement.verdict;
    if (verdict.verdict == judgement.verdict) verdict.reason = judgement.reason;

    const Grid grid{checkpoint.width, checkpoint.height, checkpoint.depth, checkpoint.samples};
    const uint64_t elements = grid.width * grid.height * grid.depth * grid.samples;
    verdict.in_texels &= elements > 0 && bytes.size() % elements == 0;
    verdict.difference =
        find_difference(captured, bytes, verdict.in_texels ? grid : Grid{bytes.size()});
  }

  const FrameFile& file_;
  Replayer& replayer_;
  Progress progress_;
  std::optional<std::filesystem::path> folder_;
  CheckpointJudge judge_;
  uint64_t judged_ = 0;
  std::map<uint64_t, CheckpointInfo> expected_;
  std::map<uint64_t, std::string> priors_;  // The hash of what the replay found before the work.
  std::optional<uint64_t> first_difference_;
  bool putting_back_ = false;
};

void judge_replay(const FrameFile& file, const std::filesystem::path& folder, PrecisionJudge judge,
                  Verification& result) {
  const auto verdict_of = [&](const CheckpointInfo& each) -> CheckpointVerdict& {
    return result.checkpoints.at(std::to_underlying(each.id));
  };
  const JudgedSide live{.departs = [](const CheckpointInfo&) { return false; },
                        .bytes = [&](const CheckpointInfo& each) { return file.blob(each.blob); },
                        .on = result.captured_on,
                        .is_live = true};
  const JudgedSide replay{.departs =
                              [&](const CheckpointInfo& each) {
                                return verdict_of(each).verdict != Verdict::Identical;
                              },
                          .bytes = [&](const CheckpointInfo& each) -> std::optional<Bytes> {
                            if (verdict_of(each).difference.count == 0) return std::nullopt;
                            return read_reading(folder / text("{}", each.id));
                          },
                          .not_put_back = result.not_put_back,
                          .on = result.replayed_on};
  for (const CheckpointInfo& checkpoint : list_checkpoints(file)) {
    CheckpointVerdict& each = verdict_of(checkpoint);
    if (each.difference.count == 0) continue;
    each.ruling = judge.rule(checkpoint, {live, replay});
    const Verdict verdict = verdict_after(*each.ruling, each.verdict, each.left_unchanged);
    if (std::exchange(each.verdict, verdict) != verdict) each.reason.clear();
  }
  result.is_judged = true;
}

}  // namespace

uint64_t Verification::count(Verdict verdict) const {
  return std::ranges::count(checkpoints, verdict,
                            [](const auto& entry) { return entry.second.verdict; });
}

uint64_t Verification::unchanged() const {
  return std::ranges::count(checkpoints, std::optional(true),
                            [](const auto& entry) { return entry.second.unchanged; });
}

ExitCode Verification::exit_code(bool strict) const {
  const uint64_t open = count(Verdict::Unexplained) + count(Verdict::Undecided);
  if (count(Verdict::Differs) + count(Verdict::Wrong) > 0 ||
      (strict && count(Verdict::OrderDependent) + open > 0)) {
    return ExitCode::Difference;
  }
  const bool whole = !checkpoints.empty() && count(Verdict::Missing) + open == 0 && gaps == 0 &&
                     problems.empty() && coverage.uncompared.empty();
  return whole ? ExitCode::Fine : ExitCode::Incomplete;
}

Verification VerifyJob::run(JobSite& site) const {
  const FrameFile capture(file);
  const std::unique_ptr<Replayer> replayer = site.load(capture, rules);
  Verifier verifier(capture, *replayer, site.progress(), folder);
  verifier.run();
  Verification result = std::move(verifier.result);
  result.gaps = capture.count("gaps");
  result.coverage = site.backend.coverage(capture);
  result.capture = to_hex(capture.identity());
  result.captured_on = captured_on(capture);
  result.replayed_on = site.device().ran_on();
  result.edits = replayer->edits();
  return result;
}

Verification verify_on(Worker& worker, VerifyJob job, const std::optional<JudgeSettings>& judge,
                       const WorkerOptions& for_judge) {
  if (!judge) return worker.run(job);
  const ScratchFolder folder;
  job.folder = folder.path().string();
  Verification result = worker.run(job);
  const FrameFile file(job.file);
  judge_replay(file, folder.path(), {file, *judge, for_judge}, result);
  return result;
}

}  // namespace fp
