// What a shader takes from the stage before it, and hands to the next.
#pragma once

#include "d3d12/shader/container.h"
#include "d3d12/shader/shader_info.h"

namespace fp {

struct SignatureElement {
  std::string semantic;
  uint32_t index = 0;
  uint32_t stream = 0;
  uint32_t system_value = 0;  // A D3D_NAME.
  std::string_view scalar;    // As HLSL names it.
  std::optional<uint32_t> register_number;
  uint8_t mask = 0;

  // In any letter case.
  bool is(std::string_view name) const;
};

// These throw an Error for bad input.
std::vector<SignatureElement> inputs_of(const Container& shader);
std::vector<SignatureElement> outputs_of(const Container& shader);
std::vector<SignatureElement> patch_constants_of(const Container& shader);

}  // namespace fp
