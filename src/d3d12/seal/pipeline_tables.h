// Fills the tables of shaders and pipelines.
#pragma once

#include <map>
#include <set>

#include "d3d12/seal/disassembly.h"
#include "d3d12/shader/reflection.h"
#include "d3d12/timeline/records.h"
#include "store/frame_writer.h"

namespace fp {

struct SealedPipeline {
  PipelineInfo info;
  std::vector<const std::vector<NamedBinding>*> names;  // For each of its shaders.
  std::set<uint32_t> vertex_slots;                      // Those that its input layout names.
  bool writes_depth = true;
  bool writes_stencil = true;
  bool is_state_object = false;
};

class PipelineTables {
 public:
  explicit PipelineTables(FrameWriter& file);

  // Every blob of the spool, since a shader's comes before its record.
  void see_blob(Hash hash, ByteView bytes);
  void add(const records::Shader& shader);
  void add(const records::Created& created);
  void add(const records::Exported& exported);
  void add(const records::Name& name);

  void disassemble(const Disassembler& disassembler);

  // Null for what is no pipeline. It stays valid.
  const SealedPipeline* find(ObjectId id) const;
  std::shared_ptr<const PipelineShader> shader(Hash hash) const;

 private:
  struct KnownShader {
    std::shared_ptr<const PipelineShader> shader;
    std::vector<NamedBinding> names;
  };

  void add_shader(ObjectId id, SealedPipeline& pipeline, Hash hash);

  Statement insert_shader_, set_disassembly_, insert_pipeline_, insert_stage_, insert_export_,
      set_name_;
  std::map<Hash, Bytes> bytecode_;
  std::map<Hash, KnownShader> shaders_;
  std::map<ObjectId, SealedPipeline> pipelines_;
};

}  // namespace fp
