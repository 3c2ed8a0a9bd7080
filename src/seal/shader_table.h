// Fills the table of shaders.
#pragma once

#include "model/common_steps.h"
#include "store/frame_writer.h"

namespace fp {

class ShaderTable {
 public:
  // It throws an Error for a shader that it cannot read.
  using Disassembler = std::string (*)(ByteView shader);

  ShaderTable(FrameWriter& file, Disassembler disassembler);

  // Each shader once.
  void add(const steps::Shader& shader, uint64_t size,
           const std::optional<std::string>& reflection);
  void add_stage(ObjectId pipeline, Hash shader) { insert_stage_.run(pipeline, to_hex(shader)); }

  // Each shader that has no disassembly yet.
  void disassemble();

 private:
  FrameWriter& file_;
  Disassembler disassembler_;
  Statement insert_, set_disassembly_, insert_stage_;
  std::vector<Hash> all_;
};

}  // namespace fp
