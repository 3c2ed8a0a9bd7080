// What a run ran on, as the steps that fill `meta`.
#pragma once

#include "d3d12/plan/steps.h"
#include "model/runtime.h"

namespace fp {

inline std::vector<steps::Meta> facts_of_run(const RanOn& on) {
  std::vector<steps::Meta> facts{
      {"runtime", on.runtime}, {"adapter", on.adapter}, {"driver", on.driver}};
  if (!on.sdk.empty()) facts.push_back({"sdk", on.sdk});
  return facts;
}

}  // namespace fp
