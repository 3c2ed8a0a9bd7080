#include "d3d12/interpret/skim.h"

#include "d3d12/interpret/bindings.h"

namespace fp {
namespace {

bool starts_before(Range a, Range b) { return std::tie(a.first, a.end) < std::tie(b.first, b.end); }

void put_in_order(std::vector<Range>& ranges) {
  if (!std::ranges::is_sorted(ranges, starts_before)) std::ranges::sort(ranges, starts_before);
  ranges.erase(std::ranges::unique(ranges).begin(), ranges.end());
}

// False if they are apart.
bool join(Range& into, Range more) {
  if (more.first > into.end || into.first > more.end) return false;
  into = {std::min(into.first, more.first), std::max(into.end, more.end)};
  return true;
}

void join_all(std::vector<Range>& ranges) {
  put_in_order(ranges);
  std::vector<Range> joined;
  for (const Range range : ranges) {
    if (joined.empty() || !join(joined.back(), range)) joined.push_back(range);
  }
  ranges = std::move(joined);
}

class Skimmer {
 public:
  explicit Skimmer(Objects& objects) : bindings_(objects) {}

  // Each call, the Views too.
  void see(const Action& action) {
    calls_.push_back({action.call.bytes.size(), !action.only_binds});
    if (action.only_binds) return;
    const bool is_draw = action.kind == ActionKind::Draw;
    const std::span<const Binding> bound = is_draw ? bindings_.of(action) : std::span<Binding>();
    if (is_draw && only_reads(action, bound)) return add_to_run(action, bound);
    end_run();
    if (!action.runs_shaders()) return;
    note_bindings(action);
    keep_bindings();
  }

  Skim finish() {
    end_run();
    if (!calls_.empty()) calls_.back().is_shown = true;
    for (const auto [number, call] : std::views::enumerate(calls_)) {
      if (call.is_shown) continue;
      if (number == 0 || calls_[number - 1].is_shown) skim_.jumps.emplace_back(number);
      ++skim_.jumps.back().calls;
      skim_.jumps.back().bytes += call.bytes;
    }
    return std::move(skim_);
  }

 private:
  struct Call {
    size_t bytes = 0;
    bool is_shown = true;
  };

  static bool only_reads(const Action& draw, std::span<const Binding> bound) {
    const PipelineInfo* pipeline = draw.pipeline();
    const auto is_ordered = [](const auto& shader) { return !shader->info.order_dependent; };
    return pipeline && !pipeline->streams_output && !draw.has_records() && !draw.unsupported &&
           std::ranges::all_of(pipeline->shaders, is_ordered) &&
           std::ranges::all_of(bound, &Reach::is_plain_read, &Binding::reach);
  }

  // The first draw of a run is shown, since it may start a pass, and so is the last.
  void add_to_run(const Action& draw, std::span<const Binding> bound) {
    note_bindings(draw);
    if (++draws_ == 1) return keep_bindings();
    calls_.back().is_shown = false;
    run_.shown_with = draw.number;
    for (const Binding& each : bound) {
      if (each.reach->source == Reach::Source::RootView) {
        add_address(each.argument, each.root_view_bytes, use_of(*each.reach));
      } else if (each.first_slot) {
        add_slots(each);
      }
    }
    if (!draw.has_vertices) return;
    for (const auto& [view, by] : draw.state.set_vertices())
      add_address(view.BufferLocation, view.SizeInBytes, kVertexUse);
    if (const auto& view = draw.state.indices.value; draw.indexed)
      add_address(view.BufferLocation, view.SizeInBytes, kIndexUse);
  }

  void add_address(uint64_t address, uint64_t size, const Use& use) {
    if (address == 0) return;
    auto alike =
        std::ranges::find_if(run_.addresses, [&](auto& each) { return each.use.is_like(use); });
    std::vector<Range>& ranges =
        (alike == run_.addresses.end() ? run_.addresses.emplace_back(use) : *alike).ranges;
    const Range range{address, address + std::min(size, UINT64_MAX - address)};
    if (ranges.empty() || ranges.back() != range) ranges.push_back(range);
  }

  void add_slots(const Binding& binding) {
    const Range slots = binding.slots();
    if (slots.empty()) return;
    const ObjectId heap = binding.heap->id;
    const DescriptorKind kind = kind_expected(*binding.reach);
    const Use use = use_of(*binding.reach);
    auto alike = std::ranges::find_if(run_.tables, [&](const SlotReads& each) {
      return each.heap == heap && each.kind == kind && each.use.is_like(use);
    });
    std::vector<Range>& all =
        (alike == run_.tables.end() ? run_.tables.emplace_back(heap, kind, use) : *alike).slots;
    // A draw has a few tables, each mostly next to that of the draw before.
    constexpr size_t kLookBack = 4;
    for (Range& earlier : all | std::views::reverse | std::views::take(kLookBack)) {
      if (join(earlier, slots)) return;
    }
    all.push_back(slots);
  }

  void end_run() {
    const uint32_t draws = std::exchange(draws_, 0);
    if (draws < 2) return;
    calls_[run_.shown_with].is_shown = true;
    keep_bindings();
    for (SlotReads& each : run_.tables) join_all(each.slots);
    for (AddressReads& each : run_.addresses) put_in_order(each.ranges);
    run_.count = draws - 2;
    skim_.draws.push_back(std::exchange(run_, {}));
  }

  void note_bindings(const Action& action) {
    const ListState& state = action.state;
    bound_by_.assign({state.pipeline.by, state.indices.by});
    for (const RootArgument& each : action.root().arguments) bound_by_.push_back(each.by);
    for (const auto& each : state.set_vertices()) bound_by_.push_back(each.by);
  }

  void keep_bindings() {
    for (const uint32_t call : bound_by_) {
      if (call != kNoCall) calls_[call].is_shown = true;
    }
  }

  Bindings bindings_;
  std::vector<Call> calls_;
  std::vector<uint32_t> bound_by_;  // The calls that bound what the latest draw or dispatch uses.
  uint32_t draws_ = 0;              // Of the run.
  SkippedDraws run_;
  Skim skim_;
};

}  // namespace

Skim skim_list(ByteView calls, Objects& objects, api::Translator& translator) {
  api::CallArena arena;
  Interpreter interpreter(objects);
  Skimmer skimmer(objects);
  for (interpreter.start_list(calls); !interpreter.at_end_of_list(); arena.release())
    skimmer.see(interpreter.next(arena, translator));
  return skimmer.finish();
}

}  // namespace fp
