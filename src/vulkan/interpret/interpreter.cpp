#include "vulkan/interpret/interpreter.h"

#include "vulkan/interpret/meanings.h"

namespace fp::vk {
namespace {

template <class Typed>
void interpret_typed(Action& action) {
  if constexpr (Typed::kOnlySets) {
    action.kind = ActionKind::State;
    action.state.settings[std::to_underlying(Typed::kId)] = action.call;
  }
  call::interpret(*static_cast<const Typed*>(action.call.arguments), action);
}

}  // namespace

const Action& Interpreter::next(ByteReader& in) {
  // What ends a scope takes effect only now, so that its own action could still see it.
  if (action_ && action_->ends_pass) state_.scope.pass.reset();
  if (action_ && action_->call.id == CallId::EndCommandBuffer)
    state_ = {.scope = std::move(state_.scope)};
  Action& action = action_.emplace(state_);
  action.number = calls_++;
  action.call = api::decode(in, arena_, objects_);
  switch (action.call.id) {
#define FP_CASE(Name) \
  case CallId::Name: interpret_typed<call::Name>(action); break;
    FP_EACH_VK_CALL(FP_CASE)
#undef FP_CASE
  }
  return action;
}

void interpret(ByteView calls, api::Translator& objects,
               const std::function<void(const Action&)>& take) {
  Interpreter interpreter(objects);
  for (ByteReader in(calls); !in.done();) take(interpreter.next(in));
}

api::Translator& no_objects() {
  static struct : api::Translator {
    uint64_t handle(VkObjectType, uint64_t) override { return 0; }
  } none;
  return none;
}

}  // namespace fp::vk
