#include "d3d12/soft/soft_check.h"

#include "d3d12/soft/soft_replay.h"
#include "model/overloaded.h"

namespace fp::soft {
namespace {

// Tells the inspector what puts shaders in order.
class Ordering : public Overseer, public ReplayObserver {
 public:
  Ordering(StepSource& source, std::span<const int64_t> chosen, const Progress& progress)
      : Overseer(chosen, progress), source_(source) {}

 private:
  void found(const Copy&, ByteView) override {}
  void unread(const Copy&, const std::string&) override {}
  void unwritten(const Copy&, const std::string&) override {}
  std::optional<Bytes> replacement(const Copy& checkpoint) override {
    return source_.checkpoint(checkpoint.id);
  }
  void starts(const steps::Submission&, ID3D12CommandQueue*, Objects&) override {
    settle(ObjectId::None);
  }

  void saw(const Action& action) override {
    for (const AnyBarrier& barrier : action.barriers) {
      settle(std::visit(Overloaded{[](const Transition& each) { return each.resource; },
                                   [](const UavBarrier& each) { return each.resource; },
                                   [](const auto&) { return ObjectId::None; }},
                        barrier));
    }
    // What it leaves is not the work of the shader that wrote there last.
    if (action.kind != ActionKind::ClearOutput) return;
    for (const Access& each : action.named.all()) settle(each.region.resource);
  }

  StepSource& source_;
};

}  // namespace

CheckedShaders check_shaders(const FrameFile& file, std::span<const int64_t> chosen,
                             redo::Settings settings, const Progress& progress) {
  FileSteps steps(file);
  Ordering inspector(steps, chosen, progress);
  replay(steps, SoftTarget(settings, &inspector), inspector, {});
  return std::move(inspector).result();
}

}  // namespace fp::soft
