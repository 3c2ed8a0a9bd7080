#include "d3d12/replay/verify.h"

#include <algorithm>

#include "d3d12/replay/replay.h"

namespace fp {
namespace {

// The first run replays the frame untouched, and stops at a difference. The second then puts the
// captured bytes back after every checkpoint, so that one fault is reported once.
class Judge : public ReplayObserver {
 public:
  Judge(const FrameFile& file, std::function<void(uint64_t, uint64_t)> progress,
        const EditHooks& edits)
      : file_(file), edits_(edits), progress_(std::move(progress)) {
    Statement rows = file.prepare(
        "SELECT c.id, c.event, e.call, c.resource, r.name, c.subresource, c.kind,"
        " c.format IS NOT NULL, c.start, c.blob, c.order_dependent, c.width, c.height, c.depth, "
        "c.samples"
        " FROM checkpoints c LEFT JOIN events e ON e.id = c.event"
        " LEFT JOIN resources r ON r.id = c.resource");
    const auto size = [&](int column) { return static_cast<uint64_t>(rows.integer(column)); };
    while (rows.step()) {
      result.checkpoints[size(0)] = {rows.integer(1), rows.string(2),  rows.integer(3),
                                     rows.string(4),  rows.integer(5), rows.string(6),
                                     size(7) != 0,    size(8)};
      expected_[size(0)] = {
          rows.string(9), size(10) != 0, {size(11), size(12), size(13), size(14)}};
    }
  }

  bool start_second_run() {
    putting_back_ = first_difference_.has_value();
    return putting_back_;
  }

  void found(const Copy& copy, ByteView bytes) override {
    const auto expected = expected_.find(copy.id);
    if (expected == expected_.end()) return edits_.found_added(copy, bytes);
    // Up to its first difference the untouched run stands. After it, the second does.
    const bool judged_by_second_run = first_difference_ && copy.id > *first_difference_;
    if (judged_by_second_run != putting_back_) return;
    progress_(++judged_, expected_.size());
    const auto& [blob, order_dependent, grid] = expected->second;
    const Bytes captured = file_.blob(blob);
    CheckpointVerdict& verdict = result.checkpoints.at(copy.id);
    verdict.reason.clear();
    verdict.edited = edits_.is_edited(copy.id);
    if (std::ranges::equal(captured, bytes)) {
      verdict.verdict = Verdict::Identical;
      return;
    }
    if (captured.size() != bytes.size()) {
      bad_input("the capture is damaged: checkpoint {} has {} bytes instead of {}", copy.id,
                captured.size(), bytes.size());
    }
    const uint64_t elements = grid.width * grid.height * grid.depth * grid.samples;
    verdict.in_texels &= elements > 0 && bytes.size() % elements == 0;
    verdict.difference =
        find_difference(captured, bytes, verdict.in_texels ? grid : Grid{bytes.size()});
    verdict.verdict =
        order_dependent && !verdict.edited ? Verdict::OrderDependent : Verdict::Differs;
    if (!first_difference_) first_difference_ = copy.id;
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
  struct Expected {
    std::string blob;
    bool order_dependent = false;
    Grid grid;
  };

  const FrameFile& file_;
  const EditHooks& edits_;
  std::function<void(uint64_t, uint64_t)> progress_;
  uint64_t judged_ = 0;
  std::map<uint64_t, Expected> expected_;
  std::optional<uint64_t> first_difference_;
  bool putting_back_ = false;
};

}  // namespace

std::string_view verdict_name(Verdict verdict) {
  switch (verdict) {
    case Verdict::Identical: return "identical";
    case Verdict::Differs: return "differs";
    case Verdict::OrderDependent: return "order_dependent";
    case Verdict::Missing: break;
  }
  return "missing";
}

uint64_t Verification::count(Verdict verdict) const {
  return std::ranges::count(checkpoints, verdict,
                            [](const auto& entry) { return entry.second.verdict; });
}

ExitCode Verification::exit_code(bool strict) const {
  if (count(Verdict::Differs) > 0 || (strict && count(Verdict::OrderDependent) > 0)) {
    return ExitCode::Difference;
  }
  const bool whole =
      !checkpoints.empty() && count(Verdict::Missing) == 0 && gaps == 0 && problems.empty();
  return whole ? ExitCode::Fine : ExitCode::Incomplete;
}

Verification verify(const FrameFile& file, Recording& recording, ID3D12Device* device,
                    const ReplayOptions& options,
                    const std::function<void(uint64_t, uint64_t)>& progress,
                    const EditHooks& edits) {
  Judge judge(file, progress, edits);
  replay(recording, device, judge, options);
  if (judge.start_second_run()) replay(recording, device, judge, options);
  Statement gaps = file.prepare("SELECT count(*) FROM gaps");
  gaps.step();
  judge.result.gaps = gaps.integer(0);
  return std::move(judge.result);
}

}  // namespace fp
