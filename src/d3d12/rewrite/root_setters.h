// The calls that set root arguments, for draws and for dispatches alike.
#pragma once

#include <map>

#include "d3d12/api/calls.h"
#include "d3d12/interpret/action.h"

namespace fp::edit {

struct RootValue {
  D3D12_ROOT_PARAMETER_TYPE type{};
  uint64_t bits = 0;
};
using RootPlace = std::pair<uint32_t, uint32_t>;  // A parameter, and a word of its constants.
using RootValues = std::map<RootPlace, RootValue>;

struct GraphicsCalls {
  using Signature = api::list::SetGraphicsRootSignature;
  using Table = api::list::SetGraphicsRootDescriptorTable;
  using Constant = api::list::SetGraphicsRoot32BitConstant;
  using Constants = api::list::SetGraphicsRoot32BitConstants;
  using Cbv = api::list::SetGraphicsRootConstantBufferView;
  using Srv = api::list::SetGraphicsRootShaderResourceView;
  using Uav = api::list::SetGraphicsRootUnorderedAccessView;
};

struct ComputeCalls {
  using Signature = api::list::SetComputeRootSignature;
  using Table = api::list::SetComputeRootDescriptorTable;
  using Constant = api::list::SetComputeRoot32BitConstant;
  using Constants = api::list::SetComputeRoot32BitConstants;
  using Cbv = api::list::SetComputeRootConstantBufferView;
  using Srv = api::list::SetComputeRootShaderResourceView;
  using Uav = api::list::SetComputeRootUnorderedAccessView;
};

// Gives `use` the call that sets the argument.
template <class Calls>
void with_setter(RootPlace place, RootValue value, auto use) {
  const auto [parameter, word] = place;
  switch (value.type) {
    case D3D12_ROOT_PARAMETER_TYPE_DESCRIPTOR_TABLE:
      return use(typename Calls::Table{parameter, {value.bits}});
    case D3D12_ROOT_PARAMETER_TYPE_32BIT_CONSTANTS:
      return use(typename Calls::Constant{parameter, static_cast<UINT>(value.bits), word});
    case D3D12_ROOT_PARAMETER_TYPE_CBV: return use(typename Calls::Cbv{parameter, value.bits});
    case D3D12_ROOT_PARAMETER_TYPE_SRV: return use(typename Calls::Srv{parameter, value.bits});
    case D3D12_ROOT_PARAMETER_TYPE_UAV: return use(typename Calls::Uav{parameter, value.bits});
  }
}

// The same for one of the program's. A table is lost with its heap.
template <class Calls>
void set_again(const Action& draw, const RootArgument& own, auto use) {
  if (own.heaps_by == kNoCall || own.heaps_by == draw.state.heaps.by)
    with_setter<Calls>(own.place(), {own.type, own.value}, use);
}

// Gives the calls that go before and after a draw, for it to run with a signature that starts with
// the parameters of the program's. Each signature starts with no arguments, also as it comes back.
template <class Calls>
void swap_root_signature(const Action& draw, ObjectId signature, const RootValues& changed,
                         auto before, auto after) {
  const RootState& root = draw.root();
  before(typename Calls::Signature{api::pointer_for<ID3D12RootSignature>(signature)});
  after(typename Calls::Signature{api::pointer_for<ID3D12RootSignature>(root.signature.value)});
  for (const RootArgument& own : root.arguments) {
    if (!changed.contains(own.place())) set_again<Calls>(draw, own, before);
    set_again<Calls>(draw, own, after);
  }
  for (const auto& [place, value] : changed) with_setter<Calls>(place, value, before);
}

}  // namespace fp::edit
