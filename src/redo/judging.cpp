// Holds two versions of what a stretch writes to the bounds of the API, the worst differences
// first.
#include "judge/dispatches.h"
#include "judge/draws.h"
#include "redo/judged_transfers.h"

namespace fp::redo {
namespace {

using judge::Doubt;
using judge::Fit;
using judge::Ledger;
using judge::Precision;
using Elements = std::span<const uint64_t>;

// A fault is mostly among the worst few.
constexpr size_t kInFirstBatch = 1024;
constexpr size_t kInBatch = 1 << 19;

std::vector<uint64_t> worst_first(const Bytes& levels) {
  std::vector<uint64_t> elements;
  for (uint64_t element = 0; element < levels.size(); ++element) {
    if (levels[element] != 0) elements.push_back(element);
  }
  std::ranges::stable_sort(elements, std::greater(),
                           [&](uint64_t element) { return levels[element]; });
  return elements;
}

// Each version has its own ledger.
Fit worse_of(std::array<const Ledger*, 2> ledgers, uint64_t element) {
  return std::ranges::max(ledgers[0]->fit(0, element), ledgers[1]->fit(1, element), {}, &Fit::kind);
}

class Hearing {
 public:
  Hearing(Bench& bench, const JudgeQuery& query)
      : bench_(bench),
        query_(query),
        dispatches_(
            std::ranges::contains(bench.works(), ActionKind::Dispatch, &OutlinedWork::kind)) {}

  Ruling run(const Progress& progress) {
    const std::vector<uint64_t> all = worst_first(query_.levels);
    ruling_.differing = all.size();
    // A dispatch runs whole, whichever of its writes are wanted.
    Elements left = Elements(all).first(std::min<uint64_t>(all.size(), query_.limit));
    for (size_t size = dispatches_ ? left.size() : kInFirstBatch; !left.empty() && !ruling_.worst;
         size = kInBatch) {
      progress("Judging", ruling_.examined, all.size());
      hear(left.first(std::min(size, left.size())));
      left = left.subspan(std::min(size, left.size()));
    }
    // Bounds that neither side keeps to so often are not to be trusted.
    if (4 * both_outside_ > ruling_.wrong[0] + ruling_.wrong[1])
      ruling_.withdraw(std::string(judge::doubt_text(Doubt::Both)));
    if (ruling_.wrong[0] + ruling_.wrong[1] > 0 && !ruling_.worst) ruling_.wrong = {};
    return ruling_;
  }

 private:
  void hear(Elements elements) {
    const Ledger stated = ledger_for(elements, judge::Strictness::Stated);
    std::vector<uint64_t> open;
    for (const uint64_t element : elements) {
      if (worse_of({&stated, &stated}, element).kind != Fit::Kind::Inside) open.push_back(element);
    }
    ruling_.examined += elements.size();
    ruling_.allowed += elements.size() - open.size();

    std::optional<Ledger> over_vulkan;
    if (!open.empty() && !dispatches_ && bench_.standard() == Standard::Direct3d &&
        std::ranges::contains(query_.on_vulkan, true))
      over_vulkan = ledger_for(open, judge::Strictness::OverVulkan);
    std::vector<uint64_t> suspects;
    for (const uint64_t element : open) {
      const auto ledger_of = [&](uint32_t version) {
        const bool may_gain = over_vulkan && query_.on_vulkan[version] &&
                              stated.fit(version, element).kind != Fit::Kind::Inside;
        return may_gain ? &*over_vulkan : &stated;
      };
      const Fit worse = worse_of({ledger_of(0), ledger_of(1)}, element);
      if (worse.kind == Fit::Kind::Inside) {
        ++ruling_.allowed;
        ++ruling_.only_on_vulkan;
      }
      if (worse.kind == Fit::Kind::Doubtful) note(worse.doubt);
      if (worse.kind > Fit::Kind::Doubtful) suspects.push_back(element);
    }
    try_suspects(suspects);
  }

  void try_suspects(Elements suspects) {
    if (suspects.empty()) return;
    const Ledger lenient = ledger_for(suspects, judge::Strictness::Lenient);
    for (const uint64_t element : suspects) {
      const std::array fits{lenient.fit(0, element), lenient.fit(1, element)};
      const auto outside = std::ranges::count(fits, Fit::Kind::Outside, &Fit::kind);
      both_outside_ += outside == 2;
      if (outside != 1) {
        note(outside == 2
                 ? Doubt::Both
                 : judge::either(judge::either(fits[0].doubt, fits[1].doubt), Doubt::Approximate));
        continue;
      }
      const uint32_t version = fits[1].kind == Fit::Kind::Outside;
      ++ruling_.wrong[version];
      if (const WrongValue* value = lenient.wrong_value(version, element); value && !ruling_.worst)
        ruling_.worst = *value;
    }
  }

  void note(Doubt doubt) {
    if (ruling_.reason.empty()) ruling_.reason = judge::doubt_text(doubt);
  }

  Ledger ledger_for(Elements elements, judge::Strictness strictness) {
    const Precision precision = Precision::of(bench_.standard(), strictness);
    const auto from = [&](uint32_t version) {
      if (!dispatches_) return after_draws(elements, precision, version);
      return judge::search_orders(
          [&](const judge::Turns& turns) { return after_dispatches(turns, precision, version); },
          ruling_.is_reordered);
    };
    Ledger both = from(0);
    if (query_.inputs[0] == query_.inputs[1]) return both;
    Ledger second = from(1);
    both.adopt(1, second);
    return both;
  }

  ByteView start(uint32_t version) {
    bench_.rewind();
    for (const auto& [region, bytes] : query_.inputs[version]) bench_.memory().put(region, bytes);
    const ByteView memory = bench_.memory().bytes_of(query_.region);
    if (memory.size() != query_.versions[0].size())
      bad_input("the capture is damaged: a checkpoint does not fit resource {}",
                query_.region.resource);
    return memory;
  }

  Ledger after_draws(Elements elements, const Precision& precision, uint32_t version) {
    judge::Samples samples(start(version), query_.element_bytes, elements);
    const auto draws = std::make_unique<judge::DrawJudge>(samples, precision);
    std::vector<std::span<uint8_t>> tested;
    bool has_drawn = false;
    for (const auto [index, each] : std::views::enumerate(bench_.works())) {
      if (!each.is_draw()) {
        if (has_drawn && bench_.stretch().reads_its_targets)
          unknowable("the judge lacks copies among draws that can read their own targets");
        judge_transfer(bench_, index, query_.region, tested, precision, samples);
        continue;
      }
      has_drawn = true;
      bench_.with_work(index, {}, [&](Work& work) {
        const std::optional<TargetSlot> target = slot_among(work.draw, query_.region);
        if (!target) unknowable("the judge lacks what a draw writes to anything but its targets");
        for (const cpu::View* view : {work.draw.depth, work.draw.stencil}) {
          for (const cpu::Level& level : view ? view->levels : std::span<const cpu::Level>()) {
            if (!std::ranges::contains(tested, level.storage->bytes(), &std::span<uint8_t>::data))
              tested.emplace_back(level.storage->bytes(), level.storage->size());
          }
        }
        draws->run(work.draw, work.call, work.workers, {.view = target->view, .slot = target->slot},
                   {.event = each.event, .command = each.command});
      });
    }
    Ledger ledger(query_);
    samples.settle(ledger);
    return ledger;
  }

  judge::Trial after_dispatches(const judge::Turns& turns, const Precision& precision,
                                uint32_t version) {
    judge::Trial trial(query_);
    const auto dispatches =
        std::make_unique<judge::DispatchJudge>(start(version), turns, precision, trial);
    for (const auto [index, each] : std::views::enumerate(bench_.works())) {
      if (each.kind != ActionKind::Dispatch)
        unknowable("the judge lacks a checkpoint that dispatches share with other work");
      bench_.with_work(index, {}, [&](Work& work) {
        const cpu::Shader* shader = work.pipeline.shader(Stage::Compute);
        if (!shader) unknowable("its pipeline has no compute shader");
        dispatches->run(*shader, work.call, work.draw.groups,
                        {.event = each.event, .command = each.command},
                        index + 1 == std::ssize(bench_.works()));
      });
    }
    dispatches->finish();
    return trial;
  }

  Bench& bench_;
  const JudgeQuery& query_;
  const bool dispatches_;
  Ruling ruling_;
  uint64_t both_outside_ = 0;
};

}  // namespace

Ruling judge_versions(Bench& bench, const JudgeQuery& query, const Progress& progress) {
  if (bench.works().empty()) unknowable("no call that the CPU runs writes it");
  Ruling ruling = Hearing(bench, query).run(progress);
  // Their bytes are not the live run's.
  for (const Region& region : query.inputs | std::views::join | std::views::keys)
    bench.memory().forget(region);
  return ruling;
}

}  // namespace fp::redo
