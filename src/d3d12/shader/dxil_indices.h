// Follows the index of a handle back to the constants that it comes from.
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

 private:
  const Instruction& maker_of(ValueId value) const;
  const Instruction& creation_of(ValueId handle) const;
  std::optional<UniformIndex::Word> word_of(ValueId value) const;

  const Code& code_;
  std::map<ValueId, const Instruction*> makers_;
  std::map<uint32_t, uint32_t> constant_spaces_;  // By the id of a range.
};

}  // namespace fp::dxil
