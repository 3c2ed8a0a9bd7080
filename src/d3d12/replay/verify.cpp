#include "d3d12/replay/verify.h"

#include <algorithm>

#include "d3d12/replay/checkpoint_judge.h"
#include "d3d12/replay/prior_reads.h"
#include "d3d12/replay/replay.h"

namespace fp {
namespace {

// The first run replays the frame untouched, and stops at a difference. The second then puts the
// captured bytes back after every checkpoint, so that one fault is reported once.
class Verifier : public ReplayObserver {
 public:
  Verifier(const FrameFile& file, StepSource& source,
           std::function<void(uint64_t, uint64_t)> progress, const EditHooks& edits)
      : file_(file),
        edits_(edits),
        progress_(std::move(progress)),
        judge_(file),
        source_(source, [this](uint64_t id) {
          return expected_.contains(id) && judge_.needs_prior_read(expected_.at(id));
        }) {
    Statement call = file.prepare("SELECT call FROM events WHERE id = ?");
    for (const CheckpointInfo& each : list_checkpoints(file)) {
      const uint64_t id = std::to_underlying(each.id);
      result.checkpoints[id] = {.event = static_cast<int64_t>(each.event),
                                .call = call.with(each.event).step() ? call.string(0) : "",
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

  void run(ID3D12Device* device, const ReplayOptions& options) {
    replay(source_, device, *this, options);
    putting_back_ = first_difference_.has_value();
    if (putting_back_) replay(source_, device, *this, options);
  }

  void found(const Copy& copy, ByteView bytes) override {
    if (const std::optional<uint64_t> checkpoint = source_.checkpoint_of(copy.id)) {
      priors_[*checkpoint] = to_hex(hash_bytes(bytes));
      return;
    }
    const auto expected = expected_.find(copy.id);
    if (expected == expected_.end()) return edits_.found_added(copy, bytes);
    // Up to its first difference the untouched run stands. After it, the second does.
    const bool judged_by_second_run = first_difference_ && copy.id > *first_difference_;
    if (judged_by_second_run != putting_back_) return;
    progress_(++judged_, expected_.size());
    CheckpointVerdict& verdict = result.checkpoints.at(copy.id);
    verdict.edited = edits_.is_edited(copy.id);
    judge(expected->second, bytes, verdict);
    if (verdict.verdict != Verdict::Identical && !first_difference_) first_difference_ = copy.id;
  }

  void unread(const Copy& copy, const std::string& why) override {
    if (expected_.contains(copy.id)) result.checkpoints.at(copy.id).reason = why;
  }

  void unwritten(const Copy& copy, const std::string& why) override {
    const std::string problem =
        text("the {} bytes of resource {} were not put back: {}", kind_name(copy.kind),
             std::to_underlying(copy.region.resource), why);
    if (!std::ranges::contains(result.problems, problem)) result.problems.push_back(problem);
  }

  std::optional<Bytes> replacement(const Copy& copy) override {
    const auto expected = expected_.find(copy.id);
    if (!putting_back_ || copy.id < first_difference_ || expected == expected_.end())
      return std::nullopt;
    return file_.blob(expected->second.blob);
  }

  bool wants_more() override { return putting_back_ || !first_difference_; }

  Verification result;

 private:
  void judge(const CheckpointInfo& checkpoint, ByteView bytes, CheckpointVerdict& verdict) {
    const Bytes captured = file_.blob(checkpoint.blob);
    verdict.reason.clear();
    verdict.verdict = Verdict::Identical;
    if (std::ranges::equal(captured, bytes)) return;
    const Judgement judgement =
        judge_.judge(checkpoint, captured, bytes,
                     judge_.left_unchanged(checkpoint, to_hex(hash_bytes(bytes)),
                                           priors_[std::to_underlying(checkpoint.id)]));
    verdict.verdict = verdict.edited ? Verdict::Differs : judgement.verdict;
    if (verdict.verdict == judgement.verdict) verdict.reason = judgement.reason;

    const Grid grid{checkpoint.width, checkpoint.height, checkpoint.depth, checkpoint.samples};
    const uint64_t elements = grid.width * grid.height * grid.depth * grid.samples;
    verdict.in_texels &= elements > 0 && bytes.size() % elements == 0;
    verdict.difference =
        find_difference(captured, bytes, verdict.in_texels ? grid : Grid{bytes.size()});
  }

  const FrameFile& file_;
  const EditHooks& edits_;
  std::function<void(uint64_t, uint64_t)> progress_;
  CheckpointJudge judge_;
  PriorReads source_;
  uint64_t judged_ = 0;
  std::map<uint64_t, CheckpointInfo> expected_;
  std::map<uint64_t, std::string> priors_;  // The hash of what the replay found before the work.
  std::optional<uint64_t> first_difference_;
  bool putting_back_ = false;
};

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
  if (count(Verdict::Differs) > 0 ||
      (strict && count(Verdict::OrderDependent) + count(Verdict::Unexplained) > 0)) {
    return ExitCode::Difference;
  }
  const bool whole = !checkpoints.empty() &&
                     count(Verdict::Missing) + count(Verdict::Unexplained) == 0 && gaps == 0 &&
                     problems.empty() && coverage.uncompared.empty();
  return whole ? ExitCode::Fine : ExitCode::Incomplete;
}

Verification verify(const FrameFile& file, StepSource& source, ID3D12Device* device,
                    const ReplayOptions& options,
                    const std::function<void(uint64_t, uint64_t)>& progress,
                    const EditHooks& edits) {
  Verifier verifier(file, source, progress, edits);
  verifier.run(device, options);
  Verification result = std::move(verifier.result);
  Statement gaps = file.prepare("SELECT count(*) FROM gaps");
  gaps.step();
  result.gaps = gaps.integer(0);
  result.coverage = coverage_of(file);
  result.capture = to_hex(file.identity());
  return result;
}

}  // namespace fp
