#include "d3d12/shader/dxil_operations.h"

namespace fp::dxil {

HandleUse handle_use(const Instruction& instruction) {
  using enum HandleUse;
  // Each stands for all whose names start with it.
  static constexpr std::pair<std::string_view, HandleUse> kFamilies[]{
      {"annotateHandle", Passes},
      {"createHandleForLib", Passes},
      {"barrier", Describes},
      {"calculateLOD", Describes},
      {"getDimensions", Describes},
      {"texture2DMSGetSamplePosition", Describes},
      {"bufferLoad", Reads},
      {"cbufferLoad", Reads},
      {"rawBufferLoad", Reads},
      {"rawBufferVectorLoad", Reads},
      {"sample", Reads},
      {"textureGather", Reads},
      {"textureLoad", Reads},
      {"bufferStore", Stores},
      {"rawBufferStore", Stores},
      {"rawBufferVectorStore", Stores},
      {"textureStore", Stores},
      {"writeSamplerFeedback", Stores},
      {"atomicBinOp", Atomic},
      {"atomicCompareExchange", Atomic},
      {"bufferUpdateCounter", Counts}};
  const std::string_view name = instruction.operation();
  if (name.empty()) return Unknown;
  for (const auto& [start, use] : kFamilies) {
    if (name.starts_with(start)) return use;
  }
  return Unknown;
}

}  // namespace fp::dxil
