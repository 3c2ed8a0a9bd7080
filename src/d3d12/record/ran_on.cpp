#include "d3d12/record/ran_on.h"

#include <map>
#include <mutex>

namespace fp::record {
namespace {

struct Adapters {
  std::mutex mutex;
  std::map<std::string, RuntimeAndDriver> by_name;
};

// Never destroyed, since a program may submit work as it exits.
Adapters& adapters() {
  static auto* const all = new Adapters;
  return *all;
}

}  // namespace

void note_adapter(const std::string& adapter, RuntimeAndDriver on) {
  const std::scoped_lock lock(adapters().mutex);
  adapters().by_name[adapter] = std::move(on);
}

RuntimeAndDriver behind_adapter(const std::string& adapter) {
  const std::scoped_lock lock(adapters().mutex);
  return adapters().by_name[adapter];
}

}  // namespace fp::record
