#include "d3d12/edit/root_arguments.h"

#include <algorithm>

#include "d3d12/api/calls.h"

namespace fp::edit {
namespace {

template <class Constants>
std::vector<uint32_t> words_of(const Constants& call) {
  ByteReader in(view_bytes(call.pSrcData, call.pSrcData ? call.Num32BitValuesToSet * 4ULL : 0));
  std::vector<uint32_t> words;
  while (!in.done()) words.push_back(in.get<uint32_t>());
  return words;
}

}  // namespace

void RootArguments::bind(const Action& draw, ObjectId signature, const Values& changed) {
  draw.kind == ActionKind::Draw ? bind_as<GraphicsCalls>(draw, signature, changed)
                                : bind_as<ComputeCalls>(draw, signature, changed);
  last_draw_ = draw.number;
}

template <class Calls>
void RootArguments::bind_as(const Action& draw, ObjectId signature, const Values& changed) {
  const auto before = [&](const auto& call) { tape_->insert_before(draw.number, call); };
  const auto after = [&](const auto& call) { tape_->insert_after(draw.number, call); };
  const RootState& root = draw.root();
  if (signature != root.signature.value) {
    overwritten_.clear();
    return swap_root_signature<Calls>(draw, signature, changed, before, after);
  }

  for (const Place& place : std::exchange(overwritten_, {})) {
    const RootArgument* own = root.find(place.first, place.second);
    if (own && own->by < last_draw_ && !changed.contains(place))
      set_again<Calls>(draw, *own, before);
  }
  std::map<uint32_t, Values> by_setter;
  for (const auto& [place, value] : changed) {
    overwritten_.insert(place);
    if (const RootArgument* own = root.find(place.first, place.second);
        own && own->by > last_draw_) {
      by_setter[own->by][place] = value;
    } else {
      with_setter<Calls>(place, value, before);
    }
  }
  for (const auto& [setter, values] : by_setter) rewrite<Calls>(setter, values);
}

template <class Calls>
void RootArguments::rewrite(uint32_t setter, const Values& changed) {
  const auto* many = tape_->calls()[setter].template as<typename Calls::Constants>();
  if (!many) {
    return with_setter<Calls>(changed.begin()->first, changed.begin()->second,
                              [&](const auto& call) { tape_->replace(setter, call); });
  }
  std::vector<uint32_t> words = words_of(*many);
  for (const auto& [place, value] : changed)
    words.at(place.second - many->DestOffsetIn32BitValues) = value.bits;
  auto call = *many;
  call.pSrcData = words.data();
  tape_->replace(setter, call);
}

}  // namespace fp::edit
