// An order is first guessed from the bytes, and counts only once a run in that order gives them.
#include "judge/trial.h"

#include <ranges>
#include <set>

namespace fp::judge {
namespace {

using Order = std::vector<size_t>;  // Of places in a trial's claims.

// docs/judging.md states it.
constexpr uint64_t kMostComparisons = 50'000'000;

// For each counter, in the executor's order.
std::vector<Order> orders_in(const Trial& trial) {
  std::map<decltype(Claim::counter), Order> all;
  for (size_t index = 0; index < trial.claims.size(); ++index)
    all[trial.claims[index].second.counter].push_back(index);
  const auto orders = all | std::views::values;
  return {orders.begin(), orders.end()};
}

// `first` is what the counter starts with.
void add_turns(const Trial& trial, const Order& order, uint32_t first, Turns& turns) {
  for (const size_t index : order) {
    turns[trial.claims[index].first] = first;
    first += trial.claims[index].second.amount;
  }
}

// Where threads append or consume, the places are the same in any order. So each place in turn is
// given to a claim whose values lie there.
class RecordMatcher {
 public:
  RecordMatcher(const Trial& trial, const Order& order, uint32_t version)
      : trial_(trial), order_(order), bytes_(trial.ledger.query().versions[version]) {
    for (const size_t index : order) {
      for (const PlacedWrite& each : writes_of(index)) places_.push_back(each.offset);
      if (!writes_of(index).empty()) writers_.push_back(index);
    }
  }

  // Empty if it finds none.
  std::optional<Order> order() {
    if (writers_.empty()) return order_;
    const size_t key = telling_write();
    std::multimap<int64_t, size_t> waiting;
    int64_t widest = 0;
    for (const size_t index : writers_) {
      const Ranks& ranks = writes_of(index)[key].outcome.ranks[0];
      waiting.emplace(ranks.least, index);
      widest = std::max(widest, int64_t{ranks.most} - ranks.least);
    }
    Order found;
    for (size_t place = 0; !waiting.empty(); place += writes_of(found.back()).size()) {
      if (place + key >= places_.size()) return std::nullopt;
      const int64_t rank = rank_at(places_[place + key], writes_of(writers_[0])[key]);
      const auto last = waiting.upper_bound(rank);
      const auto fitting =
          std::find_if(waiting.lower_bound(rank - widest), last, [&](const auto& each) {
            return ++comparisons_ > kMostComparisons || lies_at(each.second, place);
          });
      if (fitting == last || comparisons_ > kMostComparisons) return std::nullopt;
      found.push_back(fitting->second);
      waiting.erase(fitting);
    }
    std::ranges::copy_if(order_, std::back_inserter(found),
                         [&](size_t index) { return writes_of(index).empty(); });
    return found;
  }

  // A value that no thread puts into that part of its record is wrong in any order.
  void condemn_strangers(uint32_t version, Ledger& ledger) {
    if (writers_.size() != order_.size()) return;
    const size_t size = writes_of(writers_[0]).size();
    if (places_.size() != size * writers_.size() ||
        std::ranges::any_of(writers_,
                            [&](size_t index) { return writes_of(index).size() != size; }))
      return;
    comparisons_ = 0;
    for (size_t place = 0; place < places_.size() && comparisons_ < kMostComparisons; ++place) {
      const uint64_t offset = places_[place];
      const auto write_of = [&](size_t index) -> const PlacedWrite& {
        return writes_of(index)[place % size];
      };
      comparisons_ += writers_.size();
      if (std::ranges::any_of(writers_,
                              [&](size_t index) { return lies_at(write_of(index), offset); }))
        continue;
      const PlacedWrite& nearest = write_of(std::ranges::min(writers_, {}, [&](size_t index) {
        return std::abs(rank_at(offset, write_of(index)) - write_of(index).outcome.ranks[0].least);
      }));
      if (offset + nearest.outcome.layout->bytes <= bytes_.size())
        ledger.condemn(version, offset, nearest.outcome, nearest.author);
    }
  }

 private:
  const std::vector<PlacedWrite>& writes_of(size_t index) const {
    return trial_.claims[index].second.placed;
  }

  int64_t rank_at(uint64_t offset, const PlacedWrite& like) const {
    const Layout& layout = *like.outcome.layout;
    return offset + layout.bytes <= bytes_.size() ? layout.read(&bytes_[offset])[0].least : 0;
  }

  bool lies_at(const PlacedWrite& write, uint64_t offset) const {
    const Layout& layout = *write.outcome.layout;
    return offset + layout.bytes <= bytes_.size() &&
           fit_of(layout, write.outcome.ranks, &bytes_[offset], &bytes_[offset]).kind !=
               Fit::Kind::Outside;
  }

  bool lies_at(size_t index, size_t place) const {
    return std::ranges::all_of(writes_of(index), [&](const PlacedWrite& write) {
      return place < places_.size() && lies_at(write, places_[place++]);
    });
  }

  // The one that tells the most records apart.
  size_t telling_write() const {
    constexpr size_t kMostTried = 64;
    size_t size = kMostTried;
    for (const size_t index : writers_) size = std::min(size, writes_of(index).size());
    return std::ranges::max(std::views::iota(size_t{0}, size), {}, [&](size_t key) {
      std::set<int32_t> values;
      for (const size_t index : writers_) {
        const Outcome& outcome = writes_of(index)[key].outcome;
        if (outcome.ranks[0].doubt != Doubt::None ||
            outcome.layout != writes_of(writers_[0])[key].outcome.layout)
          return size_t{0};
        values.insert(outcome.ranks[0].least);
      }
      return values.size();
    });
  }

  const Trial& trial_;
  const Order& order_;
  const Bytes& bytes_;
  Order writers_;
  std::vector<uint64_t> places_;
  uint64_t comparisons_ = 0;
};

std::optional<Turns> turns_by_records(const Trial& plain, uint32_t version) {
  Turns turns;
  for (const Order& order : orders_in(plain)) {
    const std::optional<Order> found = RecordMatcher(plain, order, version).order();
    if (!found) return std::nullopt;
    add_turns(plain, *found, plain.claims[order[0]].second.found, turns);
  }
  return turns;
}

// Where a counter rations something, it only matters who comes early. So all are run as if each
// came first, and as if each came last. Those that fit better in the one come before the rest.
class Lateness {
 public:
  Lateness(const Trial& plain, const std::function<Trial(const Turns&)>& run) : plain_(plain) {
    for (const bool is_late : {false, true}) {
      Turns turns;
      for (const Order& order : orders_in(plain)) {
        for (const size_t index : order)
          turns[plain.claims[index].first] =
              plain.claims[is_late ? order.back() : order[0]].second.found;
      }
      for (const auto& [who, claim] : run(turns).claims) {
        for (const uint32_t version : {0, 1}) {
          const int64_t score =
              claim.misfits[version] > 0 ? INT32_MIN : int64_t{claim.fits[version]};
          scores_[who][version] += is_late ? score : -score;
        }
      }
    }
  }

  Turns turns(uint32_t version) {
    Turns turns;
    for (Order order : orders_in(plain_)) {
      const uint32_t first = plain_.claims[order[0]].second.found;
      std::ranges::stable_sort(
          order, {}, [&](size_t index) { return scores_[plain_.claims[index].first][version]; });
      add_turns(plain_, order, first, turns);
    }
    return turns;
  }

 private:
  const Trial& plain_;
  std::map<Claimant, std::array<int64_t, 2>> scores_;
};

// The turns are an order only if the same threads made the same claims again.
bool has_same_claims(const Trial& a, const Trial& b) {
  return std::ranges::equal(a.claims, b.claims, [](const auto& first, const auto& second) {
    return first.first == second.first && first.second.counter == second.second.counter &&
           first.second.amount == second.second.amount;
  });
}

}  // namespace

Ledger search_orders(const std::function<Trial(const Turns&)>& run, bool& is_reordered) {
  Trial plain = run({});
  std::optional<Lateness> lateness;
  for (const uint32_t version : {0, 1}) {
    if (plain.claims.empty() || !plain.ledger.has_doubt(version, Doubt::Order)) continue;
    const auto explains = [&](const std::optional<Turns>& turns) {
      if (!turns) return false;
      Trial trial = run(*turns);
      if (!trial.order_fits[version] || !has_same_claims(plain, trial)) return false;
      plain.ledger.adopt(version, trial.ledger);
      return is_reordered = true;
    };
    const bool places = std::ranges::any_of(
        plain.claims, [](const auto& each) { return !each.second.placed.empty(); });
    if (places && explains(turns_by_records(plain, version))) continue;
    if (plain.only_places) {
      for (const Order& order : orders_in(plain))
        RecordMatcher(plain, order, version).condemn_strangers(version, plain.ledger);
      continue;
    }
    if (!lateness) lateness.emplace(plain, run);
    explains(lateness->turns(version));
  }
  return std::move(plain.ledger);
}

}  // namespace fp::judge
