#include "d3d12/record/ran_on.h"

#include <algorithm>
#include <atomic>
#include <map>
#include <mutex>

#include "d3d12/plan/steps.h"
#include "d3d12/player/adapter.h"

namespace fp::record {
namespace {

struct Adapters {
  std::mutex mutex;
  std::map<std::string, RanOn> by_name;
};

// Never destroyed, since a program may submit work as it exits.
Adapters& adapters() {
  static auto* const all = new Adapters;
  return *all;
}

std::atomic<bool> has_experimental_shaders = false;

}  // namespace

void note_adapter(RanOn on) {
  const std::scoped_lock lock(adapters().mutex);
  RanOn& known = adapters().by_name[on.adapter];
  known = std::move(on);
}

void note_experimental_features(std::span<const IID> features) noexcept {
  has_experimental_shaders = std::ranges::contains(features, kExperimentalShaderModels);
}

RanOn noted_adapter(const std::string& adapter) {
  const std::scoped_lock lock(adapters().mutex);
  return adapters().by_name.try_emplace(adapter, RanOn{.adapter = adapter}).first->second;
}

std::vector<steps::Meta> facts_of_adapter(const std::string& adapter) {
  std::vector<steps::Meta> facts = facts_of_run(noted_adapter(adapter));
  if (has_experimental_shaders) facts.push_back({steps::kExperimentalShaders, "1"});
  return facts;
}

}  // namespace fp::record
