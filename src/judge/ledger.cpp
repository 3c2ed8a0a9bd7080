#include "judge/ledger.h"

#include <cstring>
#include <ranges>

namespace fp::judge {
namespace {

constexpr size_t kMostWrongKept = 1 << 16;

}  // namespace

Fit fit_of(const Layout& layout, const TexelRanks& allowed, const uint8_t* texel,
           const uint8_t* other) {
  Doubt doubt{};
  for (const auto& [channel, ranks] : std::views::zip(layout.channels, allowed)) {
    if (channel.bits == 0) continue;
    const Ranks found = channel.read(texel);
    if (ranks.doubt == Doubt::None && !ranks.holds(found)) return Fit::outside();
    const Doubt own =
        either(ranks.doubt, channel.is_unbounded(ranks) ? Doubt::Unbounded : Doubt::None);
    if (own != Doubt::None && channel.read(other) != found) doubt = either(doubt, own);
  }
  return doubt == Doubt::None ? Fit::inside() : Fit::doubtful(doubt);
}

Ledger::Ledger(const JudgeQuery& query) : query_(&query) {
  for (std::vector<Fit>& each : fits_) each.resize(query.versions[0].size());
}

bool Ledger::differs(uint64_t offset, uint32_t size) const {
  return std::memcmp(&query_->versions[0][offset], &query_->versions[1][offset], size) != 0;
}

std::array<Fit, 2> Ledger::settle(uint64_t offset, std::span<const Outcome> outcomes,
                                  Doubt incomplete, const Author& author) {
  std::array<Fit, 2> both;
  for (const uint32_t version : {0, 1}) {
    Fit& best = both[version];
    for (const Outcome& each : outcomes) {
      Fit own = fit_of(*each.layout, each.ranks, &query_->versions[version][offset],
                       &query_->versions[1 - version][offset]);
      if (own.kind == Fit::Kind::Inside && each.doubt != Doubt::None)
        own = Fit::doubtful(each.doubt);
      if (own.kind < best.kind) best = own;
      if (best.kind == Fit::Kind::Inside) break;
    }
    if (best.kind == Fit::Kind::Outside && incomplete != Doubt::None)
      best = Fit::doubtful(incomplete);
    std::fill_n(&fits_[version][offset], outcomes[0].layout->bytes, best);
    if (best.kind == Fit::Kind::Outside) condemn(version, offset, outcomes[0], author);
  }
  return both;
}

void Ledger::condemn(uint32_t version, uint64_t offset, const Outcome& nearest,
                     const Author& author) {
  const Layout& layout = *nearest.layout;
  std::fill_n(&fits_[version][offset], layout.bytes, Fit::outside());
  if (wrong_[version].size() >= kMostWrongKept || !differs(offset, layout.bytes)) return;
  const TexelRanks found = layout.read(&query_->versions[version][offset]),
                   other = layout.read(&query_->versions[1 - version][offset]);
  for (uint32_t index = 0; index < found.size(); ++index) {
    const Channel& channel = layout.channels[index];
    const Ranks& allowed = nearest.ranks[index];
    if (channel.bits == 0 || allowed.doubt != Doubt::None || allowed.holds(found[index])) continue;
    const auto number = [&](const Ranks& ranks, int32_t rank) {
      return ranks.least > ranks.most ? NAN : channel.number(rank);
    };
    const uint32_t size = query_->element_bytes;
    for (uint64_t element = offset / size; element * size < offset + layout.bytes; ++element)
      wrong_[version][element] = {.version = version,
                                  .offset = offset,
                                  .channel = index,
                                  .value = number(found[index], found[index].least),
                                  .other = number(other[index], other[index].least),
                                  .least = number(allowed, allowed.least),
                                  .most = number(allowed, allowed.most),
                                  .author = author};
    return;
  }
}

void Ledger::settle_rest(ByteView memory, Doubt incomplete) {
  const uint32_t size = query_->element_bytes;
  for (uint64_t element = 0; element < query_->levels.size(); ++element) {
    const uint64_t end = std::min<uint64_t>((element + 1) * size, memory.size());
    for (uint64_t first = element * size; query_->levels[element] != 0 && first < end;) {
      uint32_t count = 0;
      while (first + count < end && fits_[0][first + count].kind == Fit::Kind::Unseen) ++count;
      if (count > 0) {
        const Layout& layout = Layout::of_bytes(count);
        const Outcome kept{.layout = &layout, .ranks = layout.read(&memory[first])};
        settle(first, {&kept, 1}, incomplete, {});
      }
      first += count + 1;
    }
  }
}

void Ledger::doubt_all(Doubt why) {
  if (why == Doubt::None) return;
  for (Fit& each : fits_ | std::views::join) {
    if (each.kind == Fit::Kind::Outside) each = Fit::doubtful(why);
  }
}

void Ledger::adopt(uint32_t version, Ledger& other) {
  fits_[version].swap(other.fits_[version]);
  wrong_[version].swap(other.wrong_[version]);
}

Fit Ledger::fit(uint32_t version, uint64_t element) const {
  return std::ranges::max(fits_[version] | std::views::drop(element * query_->element_bytes) |
                              std::views::take(query_->element_bytes),
                          {}, &Fit::kind);
}

bool Ledger::has_doubt(uint32_t version, Doubt doubt) const {
  return std::ranges::contains(fits_[version], doubt, &Fit::doubt);
}

const WrongValue* Ledger::wrong_value(uint32_t version, uint64_t element) const {
  const auto found = wrong_[version].find(element);
  return found == wrong_[version].end() ? nullptr : &found->second;
}

}  // namespace fp::judge
