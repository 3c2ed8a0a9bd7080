// The parameters of a serialised root signature.
#pragma once

#include <tuple>
#include <vector>

#include "base/bytes.h"
#include "d3d12/api/direct3d.h"

namespace fp {

// Registers that a root parameter feeds. Root constants and a root descriptor have one, of count 1.
struct RootRange {
  D3D12_DESCRIPTOR_RANGE_TYPE type{};
  uint32_t space = 0;
  uint32_t first = 0;
  uint32_t count = 1;   // Or kUnbounded.
  uint32_t offset = 0;  // From the table's start; never D3D12_DESCRIPTOR_RANGE_OFFSET_APPEND.
};

struct RootParameter {
  D3D12_ROOT_PARAMETER_TYPE type{};
  D3D12_SHADER_VISIBILITY visibility{};
  std::vector<RootRange> ranges;
  uint32_t constant_count = 0;
};

struct StaticSampler {
  D3D12_SAMPLER_DESC2 desc{};
  uint32_t slot = 0;
  uint32_t space = 0;
  D3D12_SHADER_VISIBILITY visibility{};
};

struct RootSignature {
  std::vector<RootParameter> parameters;
  D3D12_ROOT_SIGNATURE_FLAGS flags{};
  std::vector<StaticSampler> samplers;  // A state object's steps do not keep these.
};

// Reads versions 1.0 to 1.2 from a container, which may be a shader's. Throws an Error for bad
// input.
RootSignature read_root_signature(ByteView container);
// The same from the bytes of an RTS0 part.
RootSignature read_bare_root_signature(ByteView part);

}  // namespace fp
