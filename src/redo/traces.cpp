// Traces one thread. Only what it can depend on is run: its group, or its quad.
#include "cpu/merger.h"
#include "redo/bench.h"
#include "redo/writers.h"
#include "watch/tracer.h"

namespace fp::redo {
namespace {

struct Enough {};

// Keeps the trace of one fragment at a pixel, and what that left in the targets.
class FragmentChooser : public cpu::Lens {
 public:
  FragmentChooser(const TraceQuery& query, const cpu::Draw& draw, watch::Tracer& tracer)
      : query_(query), draw_(draw), tracer_(tracer) {
    wants_samples = wants_rejected = true;
    window = quad_around(query.id[0], query.id[1]);
  }

  std::optional<ShaderTrace> chosen;
  std::vector<std::pair<Invocation, FragmentResult>> fragments;
  bool is_covered = false;  // By a later fragment.

 private:
  void decided(const cpu::SampleFate& fate) override {
    if (fate.place != cpu::SamplePlace{query_.id[0], query_.id[1], query_.layer, query_.sample})
      return;
    const bool passed = fate.result == FragmentResult::Passed;
    if (fragments.size() < kMostTracedSteps)
      fragments.emplace_back(watch::invocation_of(fate), fate.result);
    std::optional<ShaderTrace> trace = fate.wave ? tracer_.take() : std::nullopt;
    is_covered |= passed;
    const cpu::Origin origin = fate.geometry->origins[fate.primitive];
    if (!trace || trace->thread.primitive != origin.primitive ||
        trace->thread.instance != origin.instance ||
        (!passed && chosen && chosen->result == FragmentResult::Passed))
      return;
    chosen = std::move(trace);
    chosen->result = fate.result;
    is_covered = false;
    if (!passed) return;
    for (size_t slot = 0; slot < draw_.targets.size(); ++slot) {
      if (!writes_target(draw_, slot) || !cpu::has_texel(*draw_.targets[slot], fate.place))
        continue;
      Witness& left =
          chosen->witnesses.emplace_back(target_witness(*draw_.targets[slot], fate.place));
      left.use.name = text("target {}", slot);
    }
    if (!writes_target(draw_, std::nullopt) ||
        !ir::element_for(fate.wave->module().outputs, ir::System::Depth) ||
        !cpu::has_texel(*draw_.depth, fate.place))
      return;
    chosen->witnesses.emplace_back(target_witness(*draw_.depth, fate.place)).use.name = "depth";
  }

  const TraceQuery& query_;
  const cpu::Draw& draw_;
  watch::Tracer& tracer_;
};

// Ends a draw once the thread has run.
class UntilTraced : public cpu::Lens {
 public:
  UntilTraced(const watch::Tracer& tracer, Stage stage) : tracer_(tracer), stage_(stage) {
    window = cpu::Rect();
  }

 private:
  bool handed_on(const cpu::Geometry& geometry) override {
    if (tracer_.has_ended()) throw Enough();
    return stage_ == Stage::Amplification || geometry.maker->stage < stage_;
  }

  const watch::Tracer& tracer_;
  Stage stage_;
};

class ThreadFinder {
 public:
  ThreadFinder(Bench& bench, const TraceQuery& query)
      : bench_(bench),
        query_(query),
        index_(bench.stretch().works_before(
            {.event = query.call.event, .command = query.call.command})) {
    if (index_ == bench.works().size() || bench.works()[index_].event != query.call.event)
      unknowable(
          "event {} ran no shader: it is predicated away, has no commands, or cannot be replayed",
          query.call.event);
    if (query_.stage == Stage::Compute && bench.works()[index_].is_draw())
      query_.stage = Stage::Mesh;
  }

  ShaderTrace run() {
    bench_.rewind();
    for (size_t work = 0; work < index_; ++work) bench_.run_within(work, window());
    bench_.with_work(index_, {.listed = true, .in_part = true}, [&](Work& work) { trace(work); });
    trace_.command = bench_.works()[index_].command;
    for (Witness& each : trace_.witnesses) bench_.memory().complete_witness(each);
    if (trace_.stopped.empty()) find_other_writers();
    return std::move(trace_);
  }

 private:
  cpu::Rect window() const {
    return query_.stage == Stage::Pixel ? quad_around(query_.id[0], query_.id[1]) : cpu::Rect();
  }

  void trace(Work& work) {
    const cpu::Shader* shader = work.pipeline.shader(query_.stage);
    if (!shader) bad_input("event {} has no {}", query_.call.event, stage_words(query_.stage));
    if (const auto slot = query_.target ? slot_among(work.draw, *query_.target) : std::nullopt)
      query_.layer = slot->layer;
    watch::Tracer tracer(query_);
    FragmentChooser chooser(query_, work.draw, tracer);
    UntilTraced until(tracer, query_.stage);
    work.draw.lens = query_.stage == Stage::Pixel ? static_cast<cpu::Lens*>(&chooser) : &until;
    if (!work.is_draw) keep_to_group(work, query_.id);
    work.call.watcher = &tracer;
    std::string stopped;
    try {
      work.run();
    } catch (const Enough&) {  // NOLINT(bugprone-empty-catch): the tracer has it all.
    } catch (const Error& error) {
      if (error.code() != ExitCode::Incomplete) throw;
      stopped = error.what();
    }
    std::optional<ShaderTrace> found =
        query_.stage == Stage::Pixel && stopped.empty() ? std::move(chooser.chosen) : tracer.take();
    if (!found && !stopped.empty()) unknowable("{}", stopped);
    if (!found) not_found(chooser);
    trace_ = std::move(*found);
    trace_.stopped = stopped;
    trace_.fragments = std::move(chooser.fragments);
    for (const auto& [text, file, line] : shader->module.listing.instructions)
      trace_.instructions.push_back({text, file, line});
    for (const auto& [name, text] : shader->module.listing.files)
      trace_.files.emplace_back(name, text);
    for (Witness& each : trace_.witnesses) {
      if (!stopped.empty()) each.note = "the thread did not end";
      if (chooser.is_covered && each.use.sort == MemoryUse::Sort::Target)
        each.note = "a later fragment of the draw writes there";
    }
  }

  [[noreturn]] void not_found(const FragmentChooser& chooser) const {
    const auto& [x, y, z] = query_.id;
    if (query_.stage != Stage::Pixel)
      bad_input("event {} runs no such thread of its {}", query_.call.event,
                stage_words(query_.stage));
    bad_input(
        "event {} runs its pixel shader for no such fragment at {}, {}{}; `frameproof pixel "
        "--draws` lists the fragments",
        query_.call.event, x, y,
        chooser.fragments.empty()
            ? ""
            : text(", where it has {}", count_text(chooser.fragments.size(), "fragment")));
  }

  // The live run shows only the last write to each place.
  void find_other_writers() {
    std::vector<Witness*> targets, stores;
    for (Witness& each : trace_.witnesses) {
      if (each.note.empty())
        (each.use.sort == MemoryUse::Sort::Target ? targets : stores).push_back(&each);
    }
    const auto places_of = [&](const std::vector<Witness*>& all) {
      std::vector<ByteView> places;
      for (const Witness* each : all)
        places.emplace_back(bench_.memory().bytes_at(*each->use.place));
      return places;
    };
    for (size_t work = index_ + 1; work < bench_.works().size() && !targets.empty(); ++work) {
      find_writers(bench_, work, places_of(targets), window(), [&](size_t place, const Writer&) {
        targets[place]->note = text("event {} writes there later", bench_.works()[work].event);
      });
    }
    if (stores.empty() || !query_.checks_others) return;
    bench_.run_to(index_);
    for (size_t work = index_;
         work < bench_.works().size() && bench_.works()[work].event == query_.call.event; ++work) {
      find_writers(bench_, work, places_of(stores), window(),
                   [&](size_t place, const Writer& writer) {
                     if (work != index_ || writer.thread != trace_.thread)
                       stores[place]->note = "another thread writes there too";
                   });
    }
  }

  Bench& bench_;
  TraceQuery query_;
  size_t index_;
  ShaderTrace trace_;
};

}  // namespace

ShaderTrace trace_shader(Bench& bench, const TraceQuery& query) {
  return ThreadFinder(bench, query).run();
}

}  // namespace fp::redo
