// Adds root views and flags to a serialised root signature. Its own parameters keep their numbers.
#pragma once

#include <optional>
#include <span>

#include "base/hash.h"
#include "d3d12/api/direct3d.h"

namespace fp::edit {

struct AddedView {
  D3D12_ROOT_PARAMETER_TYPE type{};
  uint32_t slot = 0;
  uint32_t space = 0;
  std::optional<uint32_t> table;  // The parameter that fed this register until now.

  auto operator<=>(const AddedView&) const = default;
};

// Throws an Error for bad input, or if there is no room.
Bytes with_root_views(ByteView container, std::span<const AddedView> views,
                      D3D12_ROOT_SIGNATURE_FLAGS flags = {});

}  // namespace fp::edit
