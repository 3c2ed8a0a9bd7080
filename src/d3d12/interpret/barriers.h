// Legacy and enhanced barriers, one by one.
#pragma once

#include <variant>

#include "d3d12/interpret/objects.h"
#include "model/range_map.h"

namespace fp {

struct Transition {
  ObjectId resource{};
  uint32_t subresource = 0;  // Or all.
  D3D12_RESOURCE_STATES before{};
  D3D12_RESOURCE_STATES after{};
  bool begins = false;  // It is the first half of a split barrier.
  bool ends = false;
};

// In these two, None stands for any resource.
struct Aliasing {
  ObjectId before{};
  ObjectId after{};
};
struct UavBarrier {
  ObjectId resource{};
};

struct GlobalBarrier {};

using AnyBarrier = std::variant<Transition, Aliasing, UavBarrier, D3D12_TEXTURE_BARRIER,
                                D3D12_BUFFER_BARRIER, GlobalBarrier>;

inline bool is_enhanced(const AnyBarrier& barrier) {
  return !std::holds_alternative<Transition>(barrier) &&
         !std::holds_alternative<Aliasing>(barrier) && !std::holds_alternative<UavBarrier>(barrier);
}

// The barrier as ResourceBarrier takes it, untranslated.
D3D12_RESOURCE_BARRIER legacy_barrier(const Transition& transition);

Range subresources_in(const Transition& barrier, const TrackedResource& resource);
std::vector<uint32_t> subresources_in(const D3D12_TEXTURE_BARRIER& barrier,
                                      const D3D12_RESOURCE_DESC& desc);

Layouts layouts_after(const D3D12_TEXTURE_BARRIER& barrier);

// With UNDEFINED on both sides, it leaves the layout as it is, whatever that is.
bool only_flushes(const D3D12_TEXTURE_BARRIER& barrier);

// Once it is over, the subresources hold whatever was in their memory.
bool leaves_garbage(const D3D12_TEXTURE_BARRIER& barrier);

}  // namespace fp
