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

void RootArguments::follow(uint32_t number) {
  compute_ ? follow_as<ComputeCalls>(number) : follow_as<GraphicsCalls>(number);
}

void RootArguments::bind(uint32_t draw, ObjectId signature, const Values& changed) {
  compute_ ? bind_as<ComputeCalls>(draw, signature, changed)
           : bind_as<GraphicsCalls>(draw, signature, changed);
  last_draw_ = draw;
}

template <class Calls>
void RootArguments::follow_as(uint32_t number) {
  const api::Call& call = tape_->calls()[number];
  const auto set = [&](Place place, D3D12_ROOT_PARAMETER_TYPE type, uint64_t bits) {
    arguments_[place] = {{type, bits}, number};
    overwritten_.erase(place);
  };
  if (tape_->starts_list(number) || call.as<Reset>() || call.as<ClearState>())
    *this = {*tape_, compute_};

  if (const auto* root = call.as<typename Calls::Signature>()) {
    const ObjectId id = api::id_of(root->pRootSignature);
    if (std::exchange(signature_, id) == id) return;
    arguments_.clear();
    overwritten_.clear();
  } else if (const auto* bound = call.as<SetDescriptorHeaps>(); bound && bound->ppDescriptorHeaps) {
    const std::span heaps(bound->ppDescriptorHeaps, bound->NumDescriptorHeaps);
    if (std::ranges::is_permutation(heaps, heaps_)) return;
    heaps_.assign(heaps.begin(), heaps.end());
    std::erase_if(arguments_, [](const auto& entry) {
      return entry.second.value.type == D3D12_ROOT_PARAMETER_TYPE_DESCRIPTOR_TABLE;
    });
  } else if (const auto* table = call.as<typename Calls::Table>()) {
    set({table->RootParameterIndex, 0}, D3D12_ROOT_PARAMETER_TYPE_DESCRIPTOR_TABLE,
        table->BaseDescriptor.ptr);
  } else if (const auto* one = call.as<typename Calls::Constant>()) {
    set({one->RootParameterIndex, one->DestOffsetIn32BitValues},
        D3D12_ROOT_PARAMETER_TYPE_32BIT_CONSTANTS, one->SrcData);
  } else if (const auto* many = call.as<typename Calls::Constants>()) {
    uint32_t at = many->DestOffsetIn32BitValues;
    for (const uint32_t word : words_of(*many))
      set({many->RootParameterIndex, at++}, D3D12_ROOT_PARAMETER_TYPE_32BIT_CONSTANTS, word);
  } else if (const auto* cbv = call.as<typename Calls::Cbv>()) {
    set({cbv->RootParameterIndex, 0}, D3D12_ROOT_PARAMETER_TYPE_CBV, cbv->BufferLocation);
  } else if (const auto* srv = call.as<typename Calls::Srv>()) {
    set({srv->RootParameterIndex, 0}, D3D12_ROOT_PARAMETER_TYPE_SRV, srv->BufferLocation);
  } else if (const auto* uav = call.as<typename Calls::Uav>()) {
    set({uav->RootParameterIndex, 0}, D3D12_ROOT_PARAMETER_TYPE_UAV, uav->BufferLocation);
  }
}

template <class Calls>
void RootArguments::bind_as(uint32_t draw, ObjectId signature, const Values& changed) {
  const auto before = [&](const auto& call) { tape_->insert_before(draw, call); };
  const auto after = [&](const auto& call) { tape_->insert_after(draw, call); };
  // Another root signature starts with no arguments, and so does the program's when it comes back.
  if (signature != signature_) {
    before(typename Calls::Signature{api::pointer_for<ID3D12RootSignature>(signature)});
    after(typename Calls::Signature{api::pointer_for<ID3D12RootSignature>(signature_)});
    for (const auto& [place, argument] : arguments_) {
      if (!changed.contains(place)) with_setter<Calls>(place, argument.value, before);
      with_setter<Calls>(place, argument.value, after);
    }
    for (const auto& [place, value] : changed) with_setter<Calls>(place, value, before);
    overwritten_.clear();
    return;
  }

  for (const Place& place : std::exchange(overwritten_, {})) {
    const auto own = arguments_.find(place);
    if (own != arguments_.end() && !changed.contains(place))
      with_setter<Calls>(place, own->second.value, before);
  }
  std::map<uint32_t, Values> by_setter;
  for (const auto& [place, value] : changed) {
    overwritten_.insert(place);
    const auto own = arguments_.find(place);
    if (own != arguments_.end() && own->second.setter > last_draw_) {
      by_setter[own->second.setter][place] = value;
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
