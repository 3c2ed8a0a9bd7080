#include "d3d12/edit/root_arguments.h"

#include <algorithm>

#include "d3d12/api/calls.h"

namespace fp::edit {
namespace {

using namespace api::list;

struct GraphicsCalls {
  using Signature = SetGraphicsRootSignature;
  using Table = SetGraphicsRootDescriptorTable;
  using Constant = SetGraphicsRoot32BitConstant;
  using Constants = SetGraphicsRoot32BitConstants;
  using Cbv = SetGraphicsRootConstantBufferView;
  using Srv = SetGraphicsRootShaderResourceView;
  using Uav = SetGraphicsRootUnorderedAccessView;
};

struct ComputeCalls {
  using Signature = SetComputeRootSignature;
  using Table = SetComputeRootDescriptorTable;
  using Constant = SetComputeRoot32BitConstant;
  using Constants = SetComputeRoot32BitConstants;
  using Cbv = SetComputeRootConstantBufferView;
  using Srv = SetComputeRootShaderResourceView;
  using Uav = SetComputeRootUnorderedAccessView;
};

// Gives `use` the call that sets the argument.
template <class Calls>
void with_setter(RootArguments::Place place, RootArguments::Value value, auto use) {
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

template <class Constants>
std::vector<uint32_t> words_of(const Constants& call) {
  ByteReader in(view_bytes(call.pSrcData, call.pSrcData ? call.Num32BitValuesToSet * 4ULL : 0));
  std::vector<uint32_t> words;
  while (!in.done()) words.push_back(in.get<uint32_t>());
  return words;
}

}  // namespace

void RootArguments::bind(const Action& draw, ObjectId signature, const Values& changed) {
  draw.kind == ActionKind::Draw ? bind_as<GraphicsCalls>(draw, signature, changed)
                                : bind_as<ComputeCalls>(draw, signature, changed);
  last_draw_ = draw.number;
}

template <class Calls>
void RootArguments::bind_as(const Action& draw, ObjectId signature, const Values& changed) {
  const auto before = [&](const auto& call) { tape_->insert_before(draw.number, call); };
  const auto after = [&](const auto& call) { tape_->insert_after(draw.number, call); };
  const auto set_again = [&](const RootArgument& own, auto where) {
    // A table is lost with its heap.
    if (own.heaps_by == kNoCall || own.heaps_by == draw.state.heaps.by)
      with_setter<Calls>(own.place(), {own.type, own.value}, where);
  };
  const RootState& root = draw.root();

  // Another root signature starts with no arguments, and so does the program's when it comes back.
  if (signature != root.signature.value) {
    before(typename Calls::Signature{api::pointer_for<ID3D12RootSignature>(signature)});
    after(typename Calls::Signature{api::pointer_for<ID3D12RootSignature>(root.signature.value)});
    for (const RootArgument& own : root.arguments) {
      if (!changed.contains(own.place())) set_again(own, before);
      set_again(own, after);
    }
    for (const auto& [place, value] : changed) with_setter<Calls>(place, value, before);
    overwritten_.clear();
    return;
  }

  for (const Place& place : std::exchange(overwritten_, {})) {
    const RootArgument* own = root.find(place.first, place.second);
    if (own && own->by < last_draw_ && !changed.contains(place)) set_again(*own, before);
  }
  std::map<uint32_t, Values> by_setter;
  for (const auto& [place, value] : changed) {
    overwritten_.insert(place);
    if (const RootArgument* own = root.find(place.first, place.second);
        own && own->by > last_draw_) {
      by_setter[own->by][place] = value;
    } else {
      with_setter<Calls>(place, value, before);
    }
  }
  for (const auto& [setter, values] : by_setter) rewrite<Calls>(setter, values);
}

template <class Calls>
void RootArguments::rewrite(uint32_t setter, const Values& changed) {
  const auto* many = tape_->calls()[setter].template as<typename Calls::Constants>();
  if (!many) {
    return with_setter<Calls>(changed.begin()->first, changed.begin()->second,
                              [&](const auto& call) { tape_->replace(setter, call); });
  }
  std::vector<uint32_t> words = words_of(*many);
  for (const auto& [place, value] : changed)
    words.at(place.second - many->DestOffsetIn32BitValues) = value.bits;
  auto call = *many;
  call.pSrcData = words.data();
  tape_->replace(setter, call);
}

}  // namespace fp::edit
