// All that a command list has set which the tables of draws show.
#pragma once

#include <optional>
#include <span>

#include "d3d12/timeline/bindings.h"

namespace fp {

// By root parameter. A word is empty until it is set.
using RootConstants = std::array<std::vector<std::optional<uint32_t>>, D3D12_MAX_ROOT_COST>;

struct ListState {
  Bindings bound;
  RootConstants graphics_constants;
  RootConstants compute_constants;
  std::vector<Descriptor> targets;
  D3D12_PRIMITIVE_TOPOLOGY topology = D3D_PRIMITIVE_TOPOLOGY_UNDEFINED;
  std::vector<D3D12_VIEWPORT> viewports;
  std::vector<D3D12_RECT> scissors;
  std::array<float, 4> blend_factor{1, 1, 1, 1};
  uint32_t stencil_reference = 0;
  std::optional<D3D12_INDEX_BUFFER_STRIP_CUT_VALUE> strip_cut;  // Until the next pipeline is set.
  bool predicated = false;

  // `views` are those that stand before the call on its tape.
  void apply(const api::Call& call, std::span<const Descriptor> views);

  // What ExecuteIndirect takes from its buffer is not known, and stays unset after it.
  void forget(const D3D12_INDIRECT_ARGUMENT_DESC& argument, bool draws);

  // For the column `state` of `draws`.
  std::string json() const;
};

// A constant's name without its prefix, in each of the flags that it may be made of.
std::string without_prefix(std::string name, std::string_view prefix);

}  // namespace fp
