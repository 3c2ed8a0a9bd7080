// Follows the indices of a DXIL module back to the constants that they come from.
#pragma once

#include "d3d12/shader/dxil_code.h"
#include "d3d12/shader/dxil_metadata.h"
#include "d3d12/shader/shader_info.h"

namespace fp::dxil {

class IndexTracer {
 public:
  // Throws an Error for bad input.
  IndexTracer(const Code& code, const DxilMetadata& metadata);

  // Its register, or its slot in the heap.
  std::optional<UniformIndex> index_of(ValueId handle) const;

  // Fills in `used_at`.
  void find_places(std::span<ShaderBinding> bindings) const;

 private:
  struct Register {
    uint32_t type = 0;  // A D3D12_DESCRIPTOR_RANGE_TYPE.
    uint32_t space = 0;
    uint32_t number = 0;

    auto operator<=>(const Register&) const = default;
  };

  std::optional<UniformIndex> value_of(ValueId value) const;
  // The first of the range from which it is made.
  std::optional<Register> range_of(const Instruction& creation) const;
  const Instruction& maker_of(ValueId value) const;
  const Instruction& creation_of(ValueId handle) const;
  std::optional<UniformIndex::Word> word_of(ValueId value) const;

  const Code& code_;
  std::map<ValueId, const Instruction*> makers_;
  std::map<std::pair<uint32_t, uint32_t>, Register> ranges_;  // By type and id.
  std::map<Register, uint32_t> strides_;                      // Of raw and structured buffers.
};

}  // namespace fp::dxil
