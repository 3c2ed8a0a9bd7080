#include "d3d12/interpret/interpreter.h"

#include "d3d12/interpret/meanings.h"
#include "d3d12/interpret/skim.h"

namespace fp {

void Interpreter::start_list(ByteView tape) {
  rest_ = tape;
  starts_list_ = true;
  after_view_ = false;
  action_.list = lists_++;
  action_.state = {};
  action_.scope.markers.clear();
  action_.scope.queries.clear();
}

const Action& Interpreter::next(api::Arena& arena, api::Translator& translator) {
  ByteReader in(rest_);
  const api::Call call = api::decode(in, arena, translator);
  rest_ = rest_.subspan(call.bytes.size());
  return see(call);
}

void Interpreter::skip(uint32_t calls, size_t bytes) {
  calls_ += calls;
  rest_ = rest_.subspan(bytes);
}

const Action& Interpreter::see(const api::Call& call) {
  Action& action = action_;
  if (!std::exchange(after_view_, call.id == api::View::id)) {
    action.views.clear();
    action.encoded = call.bytes.first(0);
  }
  static_cast<Meaning&>(action) = {};
  action.named.all().clear();
  action.barriers.clear();
  action.ended_pass.reset();
  action.call = call;
  action.encoded = {action.encoded.data(), action.encoded.size() + call.bytes.size()};
  action.number = calls_++;
  action.skipped = std::exchange(skipped_, nullptr);
  action.starts_list = starts_list_;
  action.ends_list = rest_.empty();
  starts_list_ &= after_view_;

  switch (call.id) {
#define FP_CASE(Type) \
  case api::Type::id: interpret(*call.as<api::Type>(), action); break;
    FP_EACH_GPU_CALL(FP_CASE)
#undef FP_CASE
    case api::View::id: action.views.push_back(call.as<api::View>()->descriptor); break;
    default: action.kind = ActionKind::Other;
  }
  const bool uses_program = action.runs_shaders() || action.state.pipeline.by == action.number;
  if (uses_program && action.state.pipeline.value.program && !action.pipeline())
    action.unsupported = "the program's identifier belongs to no state object that is known";
  return action;
}

void interpret(std::span<const TapedList> lists, Objects& objects, const ActionVisitor& visitor,
               api::Translator* translator) {
  api::CallArena arena;
  api::Translator untranslated;
  Interpreter calls(objects);
  for (const TapedList& list : lists) {
    const uint32_t first = calls.next_number();
    std::span<const Skim::Jump> jumps;
    std::span<const SkippedDraws> draws;
    if (list.skim) std::tie(jumps, draws) = std::tie(list.skim->jumps, list.skim->draws);
    for (calls.start_list(list.calls); !calls.at_end_of_list(); arena.release()) {
      if (!jumps.empty() && first + jumps[0].from == calls.next_number()) {
        calls.skip(jumps[0].calls, jumps[0].bytes);
        jumps = jumps.subspan(1);
      }
      if (!draws.empty() && first + draws[0].shown_with == calls.next_number()) {
        calls.show_with_next(draws[0]);
        draws = draws.subspan(1);
      }
      const Action& action = calls.next(arena, translator ? *translator : untranslated);
      if (action.call.id != api::View::id) visitor(action);
    }
  }
}

void interpret_one(ByteView call, const ActionVisitor& visitor) {
  api::Arena arena;
  api::Translator untranslated;
  Interpreter one(no_objects());
  one.start_list(call);
  visitor(one.next(arena, untranslated));
}

}  // namespace fp
