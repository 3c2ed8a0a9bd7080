#include "d3d12/soft/soft_check.h"

#include "d3d12/soft/soft_replay.h"
#include "model/overloaded.h"
#include "watch/run_checker.h"

namespace fp::soft {
namespace {

class Inspector : public Overseer, public ReplayObserver {
 public:
  Inspector(StepSource& source, std::span<const int64_t> chosen, const Progress& progress)
      : source_(source), chosen_(chosen), progress_(progress) {}

  CheckedShaders result() && {
    result_.findings = so_far_.findings.sorted();
    return std::move(result_);
  }

 private:
  void found(const Copy&, ByteView) override {}
  void unread(const Copy&, const std::string&) override {}
  void unwritten(const Copy&, const std::string&) override {}
  std::optional<Bytes> replacement(const Copy& checkpoint) override {
    return source_.checkpoint(checkpoint.id);
  }
  void starts(const steps::Submission&, ID3D12CommandQueue*, Objects&) override {
    so_far_.races.settle(ObjectId::None);
  }

  void saw(const Action& action) override {
    for (const AnyBarrier& barrier : action.barriers) {
      so_far_.races.settle(
          std::visit(Overloaded{[](const Transition& each) { return each.resource; },
                                [](const UavBarrier& each) { return each.resource; },
                                [](const auto&) { return ObjectId::None; }},
                     barrier));
    }
    // What it leaves is not the work of the shader that wrote there last.
    if (action.kind != ActionKind::ClearOutput) return;
    for (const Access& each : action.named.all()) so_far_.races.settle(each.region.resource);
  }

  void run(Work& work, int64_t event) override {
    const auto place = std::ranges::lower_bound(chosen_, event);
    if (place == chosen_.end() || *place != event) return work.run();
    progress_("Running shaders", place - chosen_.begin(), chosen_.size());
    watch::RunChecker checker(so_far_, event);
    work.call.watcher = &checker;
    work.run();
    result_.calls += std::exchange(last_, event) != event;
  }

  void skipped(int64_t event, const std::string& why) override {
    if (std::ranges::binary_search(chosen_, event)) result_.left_out.emplace(event, why);
  }

  StepSource& source_;
  std::span<const int64_t> chosen_;
  const Progress& progress_;
  watch::CheckedSoFar so_far_;
  CheckedShaders result_;
  int64_t last_ = 0;
};

}  // namespace

CheckedShaders check_shaders(const FrameFile& file, std::span<const int64_t> chosen,
                             Settings settings, const Progress& progress) {
  FileSteps steps(file);
  Inspector inspector(steps, chosen, progress);
  replay(steps, SoftTarget(settings, &inspector), inspector, {});
  return std::move(inspector).result();
}

}  // namespace fp::soft
