// How the records of ExecuteIndirect are laid out.
#pragma once

#include <vector>

#include "d3d12/api/direct3d.h"

namespace fp {

struct CommandSignatureInfo {
  uint32_t stride = 0;
  bool draws = false;
  bool traces = false;
  bool holds_addresses = false;
  std::vector<D3D12_INDIRECT_ARGUMENT_DESC> arguments;
};

CommandSignatureInfo read_command_signature(const D3D12_COMMAND_SIGNATURE_DESC& desc);

// What it takes of a record. Arguments follow each other with no padding.
uint64_t bytes_of(const D3D12_INDIRECT_ARGUMENT_DESC& argument);
bool starts_with_address(const D3D12_INDIRECT_ARGUMENT_DESC& argument);

}  // namespace fp
