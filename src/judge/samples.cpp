#include "judge/samples.h"

#include <ranges>

namespace fp::judge {
namespace {

// docs/judging.md states it.
constexpr size_t kMostStates = 8;

double distance_between(const Possible& a, const Possible& b) {
  double distance = (a.doubt != b.doubt) * 0x1p40 + (a.stencil != b.stencil) * 0x1p36;
  for (const auto& [first, second] : std::views::zip(a.value, b.value))
    distance += std::abs(static_cast<double>(first.least) - second.least) +
                (first.doubt != second.doubt) * 0x1p38;
  return distance;
}

}  // namespace

void Sample::admit(const Possible& state) {
  if (std::ranges::contains(states, state)) return;
  if (states.size() < kMostStates) return states.push_back(state);
  Possible& nearest = *std::ranges::min_element(
      states, {}, [&](const Possible& each) { return distance_between(each, state); });
  for (const auto [own, other] : std::views::zip(nearest.value, state.value)) own = own.with(other);
  if (nearest.depth && state.depth) nearest.depth = nearest.depth->with(*state.depth);
  if (nearest.stencil != state.stencil) nearest.stencil = Ranks::unknown(Doubt::Ways);
  nearest.doubt = either(nearest.doubt, state.doubt);
}

void Sample::note_author(const Author& last) {
  const bool is_alone = author.is_alone && (author.event == 0 || author.event == last.event);
  author = last;
  author.is_alone = is_alone;
}

Samples::Samples(ByteView memory, uint32_t element_bytes, std::span<const uint64_t> elements)
    : memory(memory),
      element_bytes(element_bytes),
      places_((memory.size() + element_bytes - 1) / element_bytes) {
  for (const uint64_t element : elements) {
    all.push_back({.element = element});
    places_[element] = all.size();
  }
}

void Samples::settle(Ledger& ledger) const {
  std::vector<Outcome> outcomes;
  for (const Sample& sample : all) {
    const uint64_t offset = sample.element * element_bytes;
    outcomes.clear();
    for (const Possible& state : sample.states)
      outcomes.push_back({.layout = sample.layout, .ranks = state.value, .doubt = state.doubt});
    if (outcomes.empty()) {
      const Layout& layout =
          sample.layout
              ? *sample.layout
              : Layout::of_bytes(std::min<uint64_t>(element_bytes, memory.size() - offset));
      outcomes.push_back({.layout = &layout, .ranks = layout.read(&memory[offset])});
    }
    ledger.settle(offset, outcomes, either(sample.incomplete, incomplete), sample.author);
  }
}

}  // namespace fp::judge
