#include "d3d12/player/issue.h"

#include "base/error.h"
#include "d3d12/player/copy_point.h"

namespace fp {

void issue_call(ID3D12GraphicsCommandList* list, const api::Call& call, uint32_t number,
                std::span<const Copy> next, Predication& predication) {
  using api::CallId;
  if (const auto* reset = call.as<api::list::Reset>()) {
    if (reset->pInitialState) list->SetPipelineState(reset->pInitialState);
  } else if (const auto* set = call.as<api::list::SetPredication>()) {
    const bool copied =
        !next.empty() && next[0].after == number && next[0].kind == CopyKind::Predicate;
    predication.set(list, *set, copied ? next.data() : nullptr);
  } else if (call.id != CallId::ListClose && call.id != CallId::ListExecuteBundle) {
    if (call.id == CallId::ListClearState) predication.forget();
    if (!api::dispatch(list, call))
      runtime_failed("this runtime lacks {}, which the frame calls", api::call_name(call.id));
  }
}

void between_calls(ID3D12GraphicsCommandList* list, Predication& predication,
                   bool has_enhanced_barriers, const std::function<void()>& copy) {
  predication.suspend(list);
  if (has_enhanced_barriers) finish_all_accesses(list);
  copy();
  predication.resume(list);
}

}  // namespace fp
