// What enhanced barriers make of a texture's subresource.
#pragma once

#include <array>
#include <tuple>
#include <vector>

#include "base/hash.h"
#include "d3d12/api/direct3d.h"

namespace fp {

// One that is in COMMON, with no split barrier, is under legacy states.
struct Layouts {
  D3D12_BARRIER_LAYOUT now = D3D12_BARRIER_LAYOUT_COMMON;
  D3D12_BARRIER_LAYOUT next = now;  // Another only while a split barrier has begun.
  // Those of the split barrier, which its end must repeat.
  D3D12_BARRIER_ACCESS access_before = D3D12_BARRIER_ACCESS_COMMON;
  D3D12_BARRIER_ACCESS access_after = D3D12_BARRIER_ACCESS_COMMON;

  bool operator==(const Layouts&) const = default;
  bool splitting() const { return now != next; }
  bool enhanced() const { return now != D3D12_BARRIER_LAYOUT_COMMON || splitting(); }
  bool undefined() const { return now == D3D12_BARRIER_LAYOUT_UNDEFINED; }
};

// The legacy state that allows the same writes, or else the same reads.
D3D12_RESOURCE_STATES state_like(D3D12_BARRIER_LAYOUT layout);

// Whether a list of this type may move a subresource out of these layouts, and back.
bool queue_allows(D3D12_COMMAND_LIST_TYPE type, const Layouts& layouts);

// Direct, unless a layout belongs to compute queues.
D3D12_COMMAND_LIST_TYPE list_type_for(const Layouts& layouts);

// A subresource passes between layouts and legacy states only through COMMON. These gather the
// barriers for that, in two rounds, since one subresource may need two.
class LayoutBarriers {
 public:
  void to_common(ID3D12Resource* texture, uint32_t subresource, const Layouts& from);
  void from_common(ID3D12Resource* texture, uint32_t subresource, const Layouts& to);

  // The groups that are not empty, each for a call of its own. They point into this.
  std::vector<D3D12_BARRIER_GROUP> rounds() const;

 private:
  std::array<std::vector<D3D12_TEXTURE_BARRIER>, 2> rounds_;
};

}  // namespace fp
