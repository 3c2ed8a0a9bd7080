#include "d3d12/timeline/needed_state.h"

#include <algorithm>
#include <utility>

#include "d3d12/api/calls.h"

namespace fp {
namespace {

using namespace api::list;

void add_call(std::vector<uint32_t>& calls, std::optional<uint32_t> call) {
  if (call) calls.push_back(*call);
}

void add_all(std::vector<uint32_t>& calls, const auto& by_key) {
  for (const auto& [key, call] : by_key) calls.push_back(call);
}

void note_slots(std::map<uint32_t, uint32_t>& slots, const auto& call, uint32_t number) {
  const uint32_t count =
      std::min<uint32_t>(call.NumViews, D3D12_IA_VERTEX_INPUT_RESOURCE_SLOT_COUNT);
  for (uint32_t i = 0; i < count; ++i) slots[call.StartSlot + i] = number;
}

}  // namespace

template <class Signature, class Constant, class Constants, class... Views>
bool NeededState::see_root(Root& root, const api::Call& call, uint32_t number) {
  const auto set_view = [&](const auto* view) {
    if (!view) return false;
    constexpr bool kTable = requires { view->BaseDescriptor; };
    root.arguments[view->RootParameterIndex] = {number, kTable ? heaps_ : std::nullopt};
    return true;
  };
  if (const auto* set = call.as<Signature>()) {
    // Setting the same signature again keeps its arguments.
    if (const ObjectId id = api::id_of(set->pRootSignature); id != root.signature)
      root = {id, number};
  } else if (const auto* one = call.as<Constant>()) {
    root.constants[{one->RootParameterIndex, one->DestOffsetIn32BitValues}] = number;
  } else if (const auto* many = call.as<Constants>()) {
    for (uint32_t i = 0; i < std::min<uint32_t>(many->Num32BitValuesToSet, D3D12_MAX_ROOT_COST);
         ++i)
      root.constants[{many->RootParameterIndex, many->DestOffsetIn32BitValues + i}] = number;
  } else {
    return (set_view(call.as<Views>()) || ...);
  }
  return true;
}

void NeededState::see(const api::Call& call, uint32_t number) {
  if (see_root<SetGraphicsRootSignature, SetGraphicsRoot32BitConstant,
               SetGraphicsRoot32BitConstants, SetGraphicsRootDescriptorTable,
               SetGraphicsRootConstantBufferView, SetGraphicsRootShaderResourceView,
               SetGraphicsRootUnorderedAccessView>(graphics_, call, number) ||
      see_root<SetComputeRootSignature, SetComputeRoot32BitConstant, SetComputeRoot32BitConstants,
               SetComputeRootDescriptorTable, SetComputeRootConstantBufferView,
               SetComputeRootShaderResourceView, SetComputeRootUnorderedAccessView>(compute_, call,
                                                                                    number)) {
    return;
  }
  if (call.as<ClearState>()) {
    std::vector<uint32_t> markers = std::move(markers_);
    *this = {};
    markers_ = std::move(markers);
    cleared_ = number;
  } else if (call.as<Reset>() || call.as<SetPipelineState>() || call.as<SetPipelineState1>() ||
             call.as<SetProgram>()) {
    pipeline_ = number;
  } else if (call.as<SetDescriptorHeaps>()) {
    if (!std::ranges::equal(std::exchange(heaps_call_, call.bytes), call.bytes)) heaps_ = number;
  } else if (call.as<SetPredication>()) {
    predicate_ = number;
  } else if (call.as<IASetIndexBuffer>()) {
    indices_ = number;
  } else if (const auto* vertices = call.as<IASetVertexBuffers>()) {
    if (vertices->pViews) note_slots(vertices_, *vertices, number);
  } else if (const auto* streams = call.as<SOSetTargets>()) {
    note_slots(streams_, *streams, number);
  } else if (call.as<BeginRenderPass>()) {
    fixed_[OMSetRenderTargets::id] = number;
  } else if (call.as<EndRenderPass>()) {
    fixed_.erase(OMSetRenderTargets::id);
  } else if (call.as<BeginEvent>()) {
    markers_.push_back(number);
  } else if (call.as<EndEvent>()) {
    if (!markers_.empty()) markers_.pop_back();
  } else if (api::command_kind(call.id) == api::CommandKind::State) {
    fixed_[call.id] = number;
  }
}

std::vector<uint32_t> NeededState::for_any_call() const {
  std::vector<uint32_t> calls = markers_;
  add_call(calls, cleared_);
  add_call(calls, predicate_);
  return calls;
}

std::vector<uint32_t> NeededState::for_uav_clear() const {
  std::vector<uint32_t> calls = for_any_call();
  add_call(calls, heaps_);
  return calls;
}

std::vector<uint32_t> NeededState::for_shaders(const Root& root, std::span<const Reach> reaches,
                                               bool indexes_heaps) const {
  std::vector<uint32_t> calls = for_any_call();
  add_call(calls, pipeline_);
  add_call(calls, root.call);
  add_all(calls, root.constants);
  for (const auto& [parameter, argument] : root.arguments) {
    if (!std::ranges::contains(reaches, parameter, &Reach::parameter)) continue;
    add_call(calls, argument.call);
    add_call(calls, argument.heaps);
    if (argument.heaps) add_call(calls, heaps_);
  }
  if (indexes_heaps) add_call(calls, heaps_);
  return calls;
}

std::vector<uint32_t> NeededState::for_dispatch(std::span<const Reach> reaches,
                                                bool indexes_heaps) const {
  return for_shaders(compute_, reaches, indexes_heaps);
}

std::vector<uint32_t> NeededState::for_draw(std::span<const Reach> reaches, bool indexes_heaps,
                                            bool indexed, bool streams) const {
  std::vector<uint32_t> calls = for_shaders(graphics_, reaches, indexes_heaps);
  add_all(calls, fixed_);
  add_all(calls, vertices_);
  if (indexed) add_call(calls, indices_);
  if (streams) add_all(calls, streams_);
  return calls;
}

}  // namespace fp
