#include "d3d12/timeline/bindings.h"

#include <cstring>

#include "d3d12/api/calls.h"

namespace fp {
namespace {

template <class Slots, class View>
void set_slots(Slots& slots, uint32_t first, uint32_t count, const View* views) {
  for (uint64_t i = 0; i < count && first + i < slots.size(); ++i) {
    slots[first + i] = views ? views[i] : View{};
  }
}

// Sets the argument if `call` is one of `Setters`.
template <class... Setters>
void set_argument(RootBindings& root, const api::Call& call) {
  const auto set = [&](const auto* setter) {
    if (!setter || setter->RootParameterIndex >= root.arguments.size()) return;
    if constexpr (requires { setter->BaseDescriptor; }) {
      root.arguments[setter->RootParameterIndex] = setter->BaseDescriptor.ptr;
    } else {
      root.arguments[setter->RootParameterIndex] = setter->BufferLocation;
    }
  };
  (set(call.as<Setters>()), ...);
}

// Setting the same signature again keeps its arguments.
void set_signature(RootBindings& root, ID3D12RootSignature* signature) {
  if (root.signature != api::id_of(signature)) root = {api::id_of(signature)};
}

void set_pipeline(Bindings& bindings, ObjectId pipeline) {
  bindings.pipeline = pipeline;
  bindings.state_object = ObjectId::None;
  bindings.program.reset();
  bindings.graph = {};
}

}  // namespace

void Bindings::apply(const CommandSignatureInfo& signature, ByteView command) {
  RootBindings& root = signature.draws ? graphics : compute;
  const auto take = [&](auto& slot) {
    slot = {};
    if (command.size() >= sizeof slot) std::memcpy(&slot, command.data(), sizeof slot);
  };
  for (const D3D12_INDIRECT_ARGUMENT_DESC& each : signature.arguments) {
    if (each.Type == D3D12_INDIRECT_ARGUMENT_TYPE_VERTEX_BUFFER_VIEW) {
      if (each.VertexBuffer.Slot < vertices.size()) take(vertices[each.VertexBuffer.Slot]);
    } else if (each.Type == D3D12_INDIRECT_ARGUMENT_TYPE_INDEX_BUFFER_VIEW) {
      take(indices);
    } else if (starts_with_address(each) && !signature.traces) {
      // Each type of root view has its parameter first.
      const uint32_t parameter = each.ConstantBufferView.RootParameterIndex;
      if (parameter < root.arguments.size()) take(root.arguments[parameter]);
    }
    command = command.subspan(std::min<uint64_t>(bytes_of(each), command.size()));
  }
}

void Bindings::apply(const api::Call& call) {
  using namespace api::list;
  if (const auto* reset = call.as<Reset>()) {
    *this = {api::id_of(reset->pInitialState)};
  } else if (const auto* clear = call.as<ClearState>()) {
    *this = {api::id_of(clear->pPipelineState)};
  } else if (const auto* state = call.as<SetPipelineState>()) {
    set_pipeline(*this, api::id_of(state->pPipelineState));
  } else if (const auto* object = call.as<SetPipelineState1>()) {
    set_pipeline(*this, ObjectId::None);
    state_object = api::id_of(object->pStateObject);
  } else if (const auto* set = call.as<SetProgram>()) {
    set_pipeline(*this, ObjectId::None);
    // Each type of program has its identifier first.
    program = Identifier::at(&set->pDesc->GenericPipeline);
    if (set->pDesc->Type == D3D12_PROGRAM_TYPE_WORK_GRAPH) graph = set->pDesc->WorkGraph;
  } else if (const auto* for_draws = call.as<SetGraphicsRootSignature>()) {
    set_signature(graphics, for_draws->pRootSignature);
  } else if (const auto* for_dispatches = call.as<SetComputeRootSignature>()) {
    set_signature(compute, for_dispatches->pRootSignature);
  } else if (const auto* bound = call.as<SetDescriptorHeaps>()) {
    heaps.clear();
    for (uint32_t i = 0; bound->ppDescriptorHeaps && i < bound->NumDescriptorHeaps; ++i) {
      heaps.push_back(api::id_of(bound->ppDescriptorHeaps[i]));
    }
  } else if (const auto* vertex = call.as<IASetVertexBuffers>()) {
    // With no views the call does nothing: it does not unbind.
    if (vertex->pViews) set_slots(vertices, vertex->StartSlot, vertex->NumViews, vertex->pViews);
  } else if (const auto* index = call.as<IASetIndexBuffer>()) {
    indices = index->pView ? *index->pView : D3D12_INDEX_BUFFER_VIEW{};
  } else if (const auto* stream = call.as<SOSetTargets>()) {
    set_slots(streams, stream->StartSlot, stream->NumViews, stream->pViews);
  } else {
    set_argument<SetGraphicsRootDescriptorTable, SetGraphicsRootConstantBufferView,
                 SetGraphicsRootShaderResourceView, SetGraphicsRootUnorderedAccessView>(graphics,
                                                                                        call);
    set_argument<SetComputeRootDescriptorTable, SetComputeRootConstantBufferView,
                 SetComputeRootShaderResourceView, SetComputeRootUnorderedAccessView>(compute,
                                                                                      call);
  }
}

}  // namespace fp
