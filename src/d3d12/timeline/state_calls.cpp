#include "d3d12/timeline/state_calls.h"

#include <utility>

namespace fp {

void StateCalls::see(const api::Call& call) {
  if (call.as<api::View>()) {
    ++views_;
  } else if (api::command_kind(call.id) == api::CommandKind::State) {
    views_ = 0;
  } else {
    calls_.resize(calls_.size() - std::exchange(views_, 0));
    return;
  }
  calls_.push_back(call.bytes);
}

}  // namespace fp
