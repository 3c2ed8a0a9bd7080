// Which outputs of a shader transform feedback writes, and where.
#pragma once

#include "vulkan/shader/entry.h"

namespace fp::vk {

struct FedWord {
  uint32_t buffer = 0;
  uint32_t offset = 0;  // Within a vertex there.
  uint32_t stream = 0;
  // Of the output's element in the IR.
  std::string semantic;
  uint32_t index = 0;
  uint32_t component = 0;
};

struct Feedback {
  std::vector<FedWord> words;            // In the order of buffers and offsets.
  std::map<uint32_t, uint32_t> strides;  // By buffer.
  std::string lack;                      // What it has that the words do not tell.
};

// Throws an Error for bad input.
Feedback read_feedback(ByteView module, const Specialisation& specialisation);

}  // namespace fp::vk
