// The methods of DispatchJudge that run groups, and settle what they wrote.
#include "judge/dispatches.h"

#include <cstring>

namespace fp::judge {

void DispatchJudge::group_began() {
  run_ = {};
  in_group_.clear();
  std::ranges::fill(claimed_, 0);
  if (is_first_run_) races_.begin_group();
}

void DispatchJudge::ended(const cpu::Wave& wave) {
  const size_t first = wave.system(ir::System::IndexInGroup)[0] / cpu::kLanes * cpu::kLanes;
  for (const uint32_t lane :
       cpu::Lanes{cpu::first_lanes(doubts_.size() - std::min(first, doubts_.size()))}) {
    const Fate own = fate(wave, lane);
    if (own.claim != 0) incomplete_ = either(incomplete_, Doubt::Order);
    if (own.doubt == Doubt::None) continue;
    incomplete_ = either(incomplete_, own.doubt);
    const uint32_t thread = wave.system(ir::System::IndexInGroup)[lane];
    if (wave.shader().threads_meet || thread >= doubts_.size()) {
      std::ranges::fill(doubts_, own.doubt);
    } else {
      doubts_[thread] = own.doubt;
    }
  }
}

void DispatchJudge::settle(const Write& write, std::span<const Outcome> outcomes) {
  const uint64_t offset = write.placed.offset;
  if (write.claim == 0 && !trial_.ledger.differs(offset, outcomes[0].layout->bytes)) return;
  const Doubt doubt = write.claim != 0                     ? Doubt::Order
                      : choices.is_cut_short(write.thread) ? Doubt::Ways
                                                           : doubts_[write.thread];
  const std::array<Fit, 2> fits =
      trial_.ledger.settle(offset, outcomes, doubt, write.placed.author);
  if (write.claim == 0) return;
  Claim* const claim =
      write.claim == kManyClaims ? nullptr : &trial_.claims[write.claim - 1].second;
  if (claim && write.is_placed_by_claim) claim->placed.push_back(write.placed);
  trial_.only_places &= claim && outcomes.size() == 1 && doubts_[write.thread] == Doubt::None;
  for (const uint32_t version : {0, 1}) {
    const bool lies_inside = fits[version].doubt != Doubt::Order;
    trial_.order_fits[version] &= lies_inside;
    if (claim) ++(lies_inside ? claim->fits : claim->misfits)[version];
  }
}

// Memory is as the group found it.
void DispatchJudge::settle_ways(std::span<const Run> runs) {
  std::map<uint64_t, std::vector<const Write*>> last_writes;  // In each run, by offset.
  for (size_t index = 0; index < runs.size(); ++index) {
    for (const Write& write : runs[index].writes) {
      std::vector<const Write*>& all = last_writes[write.placed.offset];
      all.resize(runs.size());
      all[index] = &write;
    }
  }
  std::vector<Outcome> outcomes;
  for (const auto& [offset, writes] : last_writes) {
    Write first = **std::ranges::find_if(writes, std::identity());
    const Layout& layout = *first.placed.outcome.layout;
    outcomes.clear();
    for (const Write* write : writes) {
      Outcome one = write ? write->placed.outcome
                          : Outcome{.layout = &layout, .ranks = layout.read(&memory_[offset])};
      if (!write && left_.contains(&memory_[offset])) one.ranks.fill(Ranks::unknown(Doubt::Ways));
      if (write && first.claim == 0) first.claim = write->claim;
      if (one.layout->bytes == layout.bytes &&
          !std::ranges::contains(outcomes, one.ranks, &Outcome::ranks))
        outcomes.push_back(one);
    }
    settle(first, outcomes);
  }
}

void DispatchJudge::run_group(const cpu::Shader& shader, const cpu::Call& call, cpu::Grid group) {
  const auto run_once = [&] {
    cpu::run_group(shader, call, group, desk_, [this](cpu::Wave& wave) { attach(wave); });
  };
  const auto threads = static_cast<uint32_t>(doubts_.size());
  std::ranges::fill(doubts_, Doubt::None);
  claims_.clear();
  choices.begin(threads, shader.threads_meet ? threads : 1);
  is_first_run_ = true;
  run_once();
  if (choices.next()) {
    // Each run starts from the same memory. Undoing one keeps what it left, for the first's sake.
    std::vector<Run> runs;
    std::map<const uint8_t*, std::vector<Bytes>> counts;
    const auto swap_all = [](auto&& all) {
      for (Overwritten& each : all)
        std::swap_ranges(each.bytes, each.bytes + each.size, each.before.begin());
    };
    const auto undo = [&] {
      for (const auto& [bytes, size, before] : run_.overwritten) {
        std::vector<Bytes>& left = counts[bytes];
        if (left.size() <= runs.size()) left.emplace_back(bytes, bytes + size);
      }
      swap_all(run_.overwritten | std::views::reverse);
      runs.push_back(std::move(run_));
    };
    is_first_run_ = false;
    undo();
    do {
      call.check_time();
      run_once();
      undo();
    } while (choices.next());
    settle_ways(runs);
    swap_all(runs[0].overwritten);
    run_ = std::move(runs[0]);
    for (const auto& [bytes, left] : counts) {
      if (left.size() == runs.size() && std::ranges::count(left, left[0]) == std::ssize(left))
        continue;
      run_.left[bytes] = Bounds::unknown(Doubt::Ways);
      const auto counter = counters_.find(reinterpret_cast<uintptr_t>(bytes) -
                                          reinterpret_cast<uintptr_t>(memory_.data()));
      if (counter != counters_.end()) counter->second.second = Doubt::Ways;
    }
  } else {
    for (const Write& write : run_.writes) settle(write, {&write.placed.outcome, 1});
  }
  for (uint32_t thread = 0; thread < threads; ++thread) {
    if (choices.is_cut_short(thread)) incomplete_ = either(incomplete_, Doubt::Ways);
  }
  for (const auto& [bytes, value] : run_.left)
    value.is_plain() ? void(left_.erase(bytes)) : void(left_[bytes] = value);
}

void DispatchJudge::run(const cpu::Shader& shader, cpu::Call call, cpu::Grid groups,
                        const Author& author, bool is_last) {
  cpu::check_grid(groups);
  const ir::Module& module = shader.module;
  // What earlier threads left depends on ways and orders that were not followed.
  for_all_ = either(for_all_, incomplete_);
  author_ = author;
  author_.is_alone = dispatch_++ == 0;
  remembers_ = !is_last || module.has([&](const ir::Op& op) {
    if (op.code != ir::Code::BufferLoad && op.code != ir::Code::TexelLoad &&
        !ir::is_atomic(op.code))
      return false;
    const ir::Op& handle = module[op.operands[0]];
    return handle.code != ir::Code::Handle ||
           module.resources[handle.place].access == ir::Access::ReadWrite;
  });
  constexpr uint64_t kMostThreads = 1024;
  doubts_.resize(std::clamp<uint64_t>(cpu::cells_in(module.group), 1, kMostThreads));
  claimed_.resize(doubts_.size());
  races_.settle(ObjectId::None);
  races_.begin_call();
  call.watcher = this;
  for (group_ = 0; group_ < cpu::cells_in(groups); ++group_) {
    call.check_time();
    run_group(shader, call, cpu::cell_at(groups, group_));
  }
}

void DispatchJudge::finish() {
  for (const auto& [offset, counter] : counters_) {
    const Layout& layout = Layout::of_bytes(counter.first);
    const Outcome count{.layout = &layout, .ranks = layout.read(&memory_[offset])};
    Author author = author_;
    author.is_alone &= dispatch_ == 1;
    // Another order moves no count that only has additions.
    trial_.ledger.settle(
        offset, {&count, 1},
        either(counter.second,
               incomplete_ == Doubt::Order && trial_.only_places ? Doubt::None : incomplete_),
        author);
  }
  for (Claim& claim : trial_.claims | std::views::values)
    std::ranges::stable_sort(claim.placed, {}, &PlacedWrite::offset);
  trial_.ledger.settle_rest(memory_, incomplete_);
  trial_.ledger.doubt_all(for_all_);
  trial_.only_places &= for_all_ == Doubt::None;
}

}  // namespace fp::judge
