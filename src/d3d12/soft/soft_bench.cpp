#include "d3d12/soft/soft_bench.h"

#include "d3d12/probe/flat_stretch.h"
#include "d3d12/soft/machine.h"

namespace fp::soft {
namespace {

template <class Body>
Body step_that_makes(const probe::Timeline& timeline, ObjectId id) {
  for (const size_t each : timeline.steps_of(id)) {
    if (timeline.step(each).kind == Body::kind) return unpacked<Body>(timeline.step(each).bytes);
  }
  return {};
}

struct FlatOutline : redo::Outline {
  explicit FlatOutline(probe::FlatStretch given) : flat(std::move(given)) {
    for (const probe::FlatWork& each : flat.works)
      works.push_back({.event = each.event,
                       .command = each.command,
                       .kind = each.kind,
                       .puts_back = each.put_back.has_value(),
                       .has_side_effects = !each.side_effects.empty()});
    needs = std::move(flat.needs);
    needs.builds.clear();
    written = std::move(flat.written);
    reads_its_targets = flat.reads_its_targets;
  }

  probe::FlatStretch flat;
};

class SoftBench : public redo::Bench {
 public:
  SoftBench(const FrameFile& file, redo::Settings settings)
      : steps_(file),
        timeline_(steps_),
        machine_(
            steps_,
            [this](ObjectId id) { return step_that_makes<steps::Created>(timeline_, id).call; },
            std::bind_front(&SoftBench::describe, this), settings) {}

 private:
  const probe::FlatStretch& flat() const { return static_cast<const FlatOutline&>(stretch()).flat; }

  redo::Subresource describe(ObjectId resource, uint32_t subresource) {
    const auto heap_size = [this](ObjectId id) {
      return step_that_makes<steps::Heap>(timeline_, id).desc.SizeInBytes;
    };
    return described(timeline_.objects(), heap_size, resource, subresource);
  }

  redo::Memory& memory() override { return machine_.memory; }
  Standard standard() const override { return Standard::Direct3d; }

  std::shared_ptr<redo::Outline> flatten(EventSpan events, const LiveBytes& live) override {
    return std::make_shared<FlatOutline>(probe::flatten(timeline_, events, live));
  }

  void seek(const redo::Outline& stretch) override {
    const Step& submission =
        timeline_.step(static_cast<const FlatOutline&>(stretch).flat.standing.step);
    machine_.views.clear();
    timeline_.seek(submission.events.back());
    timeline_.objects().follow(submission);
  }

  void start_over() override { machine_.views.clear(); }

  void with_action(size_t work, const std::function<void(const Action&)>& use) {
    api::CallArena arena;
    api::Translator untranslated;
    Interpreter calls(timeline_.objects());
    const auto feed = [&](ByteView encoded) {
      for (ByteReader in(encoded); !in.done();) calls.see(api::decode(in, arena, untranslated));
    };
    const probe::FlatWork& each = flat().works[work];
    for (const uint32_t call : each.state) feed(flat().calls[call]);
    feed(each.call);
    use(calls.last());
  }

  void make_work(size_t work, redo::Wishes wishes, const redo::WorkUser& use) override {
    with_action(work, [&](const Action& action) {
      const auto& setting = flat().works[work].setting;
      Work made(machine_, action, setting ? setting->targets : std::span<const Descriptor>(),
                wishes);
      use(made);
    });
  }

  void run_other(size_t work, const redo::CopyTaker& take) override {
    const std::optional<Copy>& put_back = flat().works[work].put_back;
    if (!put_back)
      return with_action(
          work, [&](const Action& action) { run_transfer(action, machine_.memory, take); });
    if (const std::optional<Bytes> bytes = steps_.contents(put_back->id))
      machine_.memory.put(put_back->region, *bytes);
  }

  FileSteps steps_;
  probe::Timeline timeline_;
  Machine machine_;
};

}  // namespace

std::unique_ptr<redo::Bench> make_bench(const FrameFile& file, redo::Settings settings) {
  return std::make_unique<SoftBench>(file, settings);
}

}  // namespace fp::soft
