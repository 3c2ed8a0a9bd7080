// How the records of ExecuteIndirect are laid out.
#pragma once

#include <algorithm>
#include <cstring>
#include <vector>

#include "base/hash.h"
#include "d3d12/api/direct3d.h"

namespace fp {

struct CommandSignatureInfo {
  uint32_t stride = 0;
  bool draws = false;
  bool indexed = false;
  bool has_vertices = false;
  bool traces = false;
  bool holds_addresses = false;
  std::vector<D3D12_INDIRECT_ARGUMENT_DESC> arguments;

  // With no parameter: any of them.
  bool sets_root_view(std::optional<uint32_t> parameter = std::nullopt) const;
};

CommandSignatureInfo read_command_signature(const D3D12_COMMAND_SIGNATURE_DESC& desc);

// Records are not aligned. What the bytes lack is 0.
template <class T>
T value_in(ByteView bytes) {
  T value{};
  if (!bytes.empty()) std::memcpy(&value, bytes.data(), std::min(sizeof value, bytes.size()));
  return value;
}

// What it takes of a record. Arguments follow each other with no padding.
uint64_t bytes_of(const D3D12_INDIRECT_ARGUMENT_DESC& argument);
std::optional<D3D12_ROOT_PARAMETER_TYPE> root_view_type(
    const D3D12_INDIRECT_ARGUMENT_DESC& argument);
bool starts_with_address(const D3D12_INDIRECT_ARGUMENT_DESC& argument);

}  // namespace fp
