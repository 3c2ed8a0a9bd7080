#include "model/common_steps.h"

#include "base/error.h"

namespace fp {

steps::Kind steps::known_kind(int64_t kind) {
  if (kind < std::to_underlying(Kind::Meta) || kind > std::to_underlying(Kind::Layouts))
    bad_input("the capture holds a step of the unknown kind {}; get a newer Frameproof", kind);
  return static_cast<Kind>(kind);
}

bool steps::is_for_replay(Kind kind) {
  using enum Kind;
  return !std::ranges::contains(std::array{Meta, Shader, Data, Missed, Snapshot, Stall, End, Timed},
                                kind);
}

std::vector<steps::Meta> facts_of_run(const RanOn& on) {
  std::vector<steps::Meta> facts{
      {"runtime", on.runtime}, {"adapter", on.adapter}, {"driver", on.driver}};
  if (!on.sdk.empty()) facts.push_back({"sdk", on.sdk});
  return facts;
}

}  // namespace fp
