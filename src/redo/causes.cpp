// Finds the last write to a place within a stretch, and then runs that again to see what it rests
// on.
#include <set>

#include "cpu/merger.h"
#include "redo/writers.h"
#include "watch/slicer.h"

namespace fp::redo {
namespace {

struct Explained {};

// Finds the vertices of the fragment's primitive, and later the fragment.
class WriterLens : public cpu::Lens {
 public:
  explicit WriterLens(const Invocation& writer) : writer_(writer) {}

  std::set<uint32_t> vertices;
  std::function<void(const cpu::SampleFate&)> take;

 private:
  bool handed_on(const cpu::Geometry& geometry) override {
    if (take) return true;
    for (size_t each = 0; each < geometry.primitives() && geometry.maker->stage == Stage::Vertex;
         ++each) {
      if (geometry.origins[each].instance != writer_.instance ||
          geometry.origins[each].primitive != writer_.primitive)
        continue;
      for (uint32_t corner = 0; corner < geometry.corners; ++corner)
        vertices.insert(geometry.vertex_ids[geometry.indices[each * geometry.corners + corner]]);
    }
    return false;
  }

  void decided(const cpu::SampleFate& fate) override { take(fate); }

  Invocation writer_;
};

class CauseFinder {
 public:
  CauseFinder(Bench& bench, const CauseQuery& query)
      : bench_(bench),
        query_(query),
        window_(bench.memory().describe(query.place).is_buffer
                    ? cpu::Rect()
                    : quad_around(query.place.x, query.place.y)) {}

  Cause run() {
    find_last();
    cause_.witness = witness_at(bench_, query_.place, last_.format);
    if (last_.thread) explain();
    return std::move(cause_);
  }

 private:
  ByteView bytes() { return bench_.memory().bytes_at(query_.place); }

  void find_last() {
    const size_t end = bench_.stretch().works_before(query_.moment);
    bench_.rewind();
    for (size_t work = 0; work < bench_.works().size(); ++work) {
      uint64_t count = 0;
      find_writers(bench_, work, {bytes()}, window_, [&](size_t, const Writer& writer) {
        if (work > end || (work == end && count >= query_.fragments)) return;
        if (count++ == 0) is_shared_ = false;
        is_shared_ |= count > 1 && writer.thread != last_.thread && !writer.is_fragment;
        std::tie(last_, work_, count_) = std::tuple(writer, work, count);
      });
      if (count == 0) continue;
      const OutlinedWork& flat = bench_.works()[work];
      cause_ = {.event = flat.event,
                .command = flat.command,
                .thread = last_.thread,
                .written = last_.written};
      if (!last_.thread || last_.is_atomic)
        cause_.written = witness_at(bench_, query_.place, last_.format).use;
      for (const MemoryUse& source : last_.sources) cause_.inputs.push_back({.use = source});
      cause_.all_inputs = cause_.inputs.size();
      if (!last_.thread && flat.is_draw())
        cause_.note = "stream output wrote it, which is not followed";
      if (is_shared_)
        cause_.note = "several threads write there, and a GPU may run them in another order";
    }
  }

  void run_to_writer() {
    bench_.rewind();
    for (size_t work = 0; work < work_; ++work) bench_.run_within(work, window_);
  }

  void explain() {
    const Invocation writer = *last_.thread;
    WriterLens lens(writer);
    if (writer.stage > Stage::Vertex && writer.stage <= Stage::Pixel) {
      run_to_writer();
      bench_.with_work(work_, {.in_part = true}, [&](Work& work) {
        work.draw.lens = &lens;
        work.run();
      });
    }
    run_to_writer();
    bench_.with_work(work_, {.listed = true, .in_part = true},
                     [&](Work& work) { slice(work, lens); });
  }

  bool can_matter(const Work& work, const WriterLens& lens, const Invocation& thread) const {
    const Invocation& writer = *last_.thread;
    if (thread.stage == Stage::Compute)
      return work.pipeline.shader(Stage::Compute)->threads_meet || thread == writer;
    if (thread.stage > Stage::Compute) return thread.stage == writer.stage && thread == writer;
    if (thread.instance != writer.instance) return false;
    if (thread.stage == Stage::Vertex)
      return thread == writer || lens.vertices.contains(thread.id[0]);
    return thread.primitive == writer.primitive;
  }

  void slice(Work& work, WriterLens& lens) {
    const Invocation writer = *last_.thread;
    const ByteView place = bytes();
    watch::Slicer slicer(writer, place, work.is_draw ? &work.draw : nullptr,
                         [&](const Invocation& thread) { return can_matter(work, lens, thread); });
    if (!work.is_draw) keep_to_group(work, writer.id);
    lens.window =
        writer.stage == Stage::Pixel ? quad_around(writer.id[0], writer.id[1]) : cpu::Rect();
    lens.wants_samples = last_.is_fragment;
    const Region slice{query_.place.resource, query_.place.subresource, query_.place.slice, 1};
    const std::optional<TargetSlot> target =
        last_.is_fragment ? slot_among(work.draw, slice) : std::nullopt;
    uint64_t count = 0;
    MemoryUse before = witness_at(bench_, query_.place, last_.format).use;
    Bytes old(place.begin(), place.end());
    lens.take = [&](const cpu::SampleFate& fate) {
      if (!target ||
          fate.place != cpu::SamplePlace{writer.id[0], writer.id[1], target->layer, writer.sample})
        return;
      const bool is_stencil = target->view == work.draw.stencil;
      if (is_stencil ? std::exchange(old[0], place[0]) == place[0]
                     : fate.result != FragmentResult::Passed)
        return;
      if (++count < count_) return void(before = target_witness(*target->view, fate.place).use);
      slicer.explain_fragment(fate, target->slot, cause_);
      const cpu::Blend& blend = work.pipeline.blends[target->slot.value_or(0)];
      if (is_stencil || (target->slot && (blend.blends || blend.logic ||
                                          (target->view->codec->channels & ~blend.write_mask))))
        add_blended(before);
      throw Explained();
    };
    work.draw.lens = &lens;
    work.call.watcher = &slicer;
    try {
      work.run();
      if (last_.is_fragment) unknowable("its fragment did not come again");
      slicer.explain_store(cause_);
    } catch (
        const Explained&) {  // NOLINT(bugprone-empty-catch): the rest of the draw does not matter.
    }
    const cpu::Shader* shader = work.pipeline.shader(writer.stage);
    cause_.shows_order = is_shared_ || (shader && shader->shows_order);
    if (writer.stage == Stage::Pixel && work.pipeline.shader(Stage::Mesh))
      cause_.note = "what the mesh shader read is not followed";
  }

  void add_blended(MemoryUse before) {
    before.kind = MemoryUse::Kind::Read;
    before.sort = MemoryUse::Sort::Target;
    cause_.inputs.insert(
        before.has_nan() && !cause_.first_nan ? cause_.inputs.begin() : cause_.inputs.end(),
        {.use = before, .fragments = static_cast<uint32_t>(count_ - 1)});
    ++cause_.all_inputs;
  }

  Bench& bench_;
  const CauseQuery& query_;
  cpu::Rect window_;
  Cause cause_;
  Writer last_;
  size_t work_ = 0;
  uint64_t count_ = 0;  // It is that work's so-manieth write there.
  bool is_shared_ = false;
};

}  // namespace

Cause find_cause(Bench& bench, const CauseQuery& query) { return CauseFinder(bench, query).run(); }

}  // namespace fp::redo
