// The methods of DispatchJudge that follow what threads read and write.
#include <cstring>

#include "judge/dispatches.h"

namespace fp::judge {

using cpu::Touch;
using ir::Code;

namespace {

uint32_t thread_in_group(const cpu::Wave& wave, uint32_t lane) {
  return wave.system(ir::System::IndexInGroup)[lane];
}

// Translation layers reach a raw buffer through such a view, with floats as their bits.
bool has_texels(const ir::Op& op, const Touch& touch) {
  if (op.code != Code::TexelLoad && op.code != Code::TexelStore) return false;
  const cpu::Codec& codec = *touch.view->codec;
  return !codec.is_integer() || codec.bytes != kWord || codec.bits[0] != 32;
}

}  // namespace

std::optional<uint64_t> DispatchJudge::offset_of(const Touch& touch) const {
  const uint64_t offset =
      reinterpret_cast<uintptr_t>(touch.bytes) - reinterpret_cast<uintptr_t>(memory_.data());
  return offset < memory_.size() && touch.size <= memory_.size() - offset ? std::optional(offset)
                                                                          : std::nullopt;
}

void DispatchJudge::note_race(At at, const Touch& touch) {
  if (is_first_run_ && for_all_ == Doubt::None &&
      races_.note(touch,
                  {.thread = thread_in_group(at.wave, at.lane),
                   .value = at.value,
                   .is_atomic = touch.kind > Touch::Kind::Write,
                   .matters = true},
                  /*within_call=*/true))
    for_all_ = Doubt::Race;
}

std::optional<Bounds> DispatchJudge::recalled(At at, const Touch& touch) {
  const ir::Module& module = at.wave.module();
  if (!touch.view && module.variables[at.op().place].space != ir::Space::Group) return std::nullopt;
  if (!touch.view ||
      module.resources[at.wave.handle(at.op().operands[0], at.lane).resource].access ==
          ir::Access::ReadWrite)
    note_race(at, touch);
  for (const auto* known : {touch.view ? &run_.left : &in_group_, &left_}) {
    const auto found = known->find(touch.bytes);
    if (found == known->end()) continue;
    // What is exact is there in memory.
    if (found->second.is_plain()) return std::nullopt;
    if (found->second.is_unknown() || (!has_texels(at.op(), touch) && touch.size >= kWord))
      return found->second;
    return Bounds::unknown(Doubt::FloatBits);
  }
  return touch.view ? std::nullopt : std::optional(Bounds::unknown(Doubt::Undefined));
}

Bounds DispatchJudge::stored_by(At at, const Touch& touch, size_t channel) {
  const Fate own = fate(at.wave, at.lane);
  if (own.is_lost) return Bounds::unknown(own.doubt);
  const std::span values = watch::stored_by(at.op());
  return bounds_of(at.wave, values[channel + watch::part_of(at.wave, at.op(), at.lane, touch)],
                   at.lane);
}

void DispatchJudge::store(At at, const Touch& touch, const Bounds& place) {
  const bool is_texel = has_texels(at.op(), touch);
  Bounds value = stored_by(at, touch, 0);
  Outcome outcome;
  if (is_texel) {
    const cpu::Codec* codec = touch.view->codec;
    if (last_layout_.first != codec) last_layout_ = {codec, &Layout::of(*codec)};
    outcome.layout = last_layout_.second;
    for (const uint32_t channel : cpu::Lanes{codec->channels}) {
      const Bounds own = stored_by(at, touch, channel);
      outcome.ranks[channel] = outcome.layout->channels[channel].stored(own, precision);
      value.claim = joined_claims(value.claim, own.claim);
    }
  } else if (touch.view) {
    const bool is_float = value.is_real && touch.size == kWord;
    outcome.layout = is_float ? &Layout::of_float() : &Layout::of_bytes(touch.size);
    outcome.ranks[0] = is_float       ? outcome.layout->channels[0].stored(value, precision)
                       : value.word() ? outcome.layout->channels[0].read(touch.written)
                                      : Ranks::unknown(either(value.doubt, Doubt::FloatBits));
  }
  const uint32_t way = fate(at.wave, at.lane).claim;
  if (joined_claims(value.claim, way) != 0 && offset_of(touch)) trial_.only_places = false;
  value.claim = joined_claims(joined_claims(value.claim, way), place.claim);
  if (!touch.view) {
    // Others would find it elsewhere in another order.
    if (place.claim != 0) for_all_ = either(for_all_, Doubt::Order);
    in_group_[touch.bytes] = value;
    return;
  }
  const bool is_exact = std::ranges::all_of(outcome.ranks, [](const Ranks& each) {
    return each.least == each.most && each.doubt == Doubt::None;
  });
  for (uint32_t first = 0; remembers_ && first < touch.size; first += kWord)
    run_.left[touch.bytes + first] =
        !is_texel ? value
        : is_exact && value.claim == 0
            ? Bounds()
            : Bounds::unknown(value.claim != 0 ? Doubt::Order : Doubt::FloatBits);
  const std::optional<uint64_t> offset = offset_of(touch);
  if (!offset) return;
  Author author = author_;
  author.thread = at.wave.invocation(at.lane);
  run_.writes.push_back({.placed = {.offset = *offset, .outcome = outcome, .author = author},
                         .thread = thread_in_group(at.wave, at.lane),
                         .claim = place.claim != 0 ? place.claim : value.claim,
                         .is_placed_by_claim = place.claim != 0});
}

uint32_t DispatchJudge::claim_for(At at, const Touch& touch, uint32_t amount, uint32_t& found) {
  const uint32_t thread = thread_in_group(at.wave, at.lane);
  const Claimant who{dispatch_, group_, thread, claimed_[thread]++};
  if (const auto turn = turns_.find(who); turn != turns_.end()) found = turn->second;
  if (!is_first_run_) return claims_.contains(who) ? claims_.at(who) : kManyClaims;
  const cpu::View& view = *touch.view;
  const bool is_hidden = touch.kind == Touch::Kind::Count;
  trial_.claims.emplace_back(
      who, Claim{.counter = {dispatch_, is_hidden ? view.counter_resource : view.resource,
                             is_hidden ? view.counter_first : view.first + touch.offset},
                 .amount = amount,
                 .found = found});
  return claims_[who] = trial_.claims.size();
}

// What is left is the same in any order, unless floats are added or values exchanged.
Bounds DispatchJudge::combine(At at, const Touch& touch, const Bounds& place) {
  const ir::Op& op = at.op();
  const bool counts = op.code == Code::Counter;
  const auto how = counts ? ir::Combine::Add : op.as<ir::Combine>();
  const Bounds given =
      bounds_of(at.wave, op.operands[op.operands.size() - (counts ? 1 : 2)], at.lane);
  const Fate own = fate(at.wave, at.lane);
  const Bounds before = recalled(at, touch).value_or(Bounds());
  const bool is_ordered =
      (given.claim | place.claim | own.claim) != 0 || how >= ir::Combine::Exchange;
  const Doubt unknown = own.is_lost ? own.doubt
                        : !given.word() || !before.word()
                            ? either(either(given.doubt, before.doubt), Doubt::FloatBits)
                        : how == ir::Combine::FAdd || how == ir::Combine::FMul ? Doubt::Order
                                                                               : Doubt::None;
  Bounds left = Bounds::unknown(unknown);
  left.claim = is_ordered ? kManyClaims : before.claim;
  (touch.view ? run_.left : in_group_)[touch.bytes] = left;
  if (const std::optional<uint64_t> offset = offset_of(touch)) {
    auto& [size, doubt] = counters_[*offset];
    size = touch.size;
    doubt = either(doubt, either(unknown, is_ordered ? Doubt::Order : Doubt::None));
  }
  if (unknown != Doubt::None || touch.size != kWord)
    return Bounds::unknown(either(unknown, Doubt::Order));
  Bounds result;
  std::memcpy(&result.bits, touch.bytes, kWord);
  const uint32_t amount = how == ir::Combine::Sub ? 0 - *given.word() : *given.word();
  result.claim = touch.view && !touch.level && how <= ir::Combine::Sub && !is_ordered
                     ? claim_for(at, touch, amount, result.bits)
                     : kManyClaims;
  // A counter that goes down gives the new count.
  if (counts && amount != 1) result.bits += amount;
  return result;
}

Bounds DispatchJudge::changed(At at, const Touch& touch, const Bounds& place) {
  if (!touch.bytes)
    return precision.leaves_undefined() ? Bounds::unknown(Doubt::Undefined) : Bounds();
  if (touch.view) {
    Overwritten& kept =
        run_.overwritten.emplace_back(const_cast<uint8_t*>(touch.bytes), touch.size);
    std::memcpy(kept.before.data(), touch.bytes, touch.size);
  }
  if (place.claim != 0 || fate(at.wave, at.lane).claim != 0)
    incomplete_ = either(incomplete_, Doubt::Order);
  if (touch.kind != Touch::Kind::Write) return combine(at, touch, place);
  note_race(at, touch);
  store(at, touch, place);
  return {};
}

}  // namespace fp::judge
