// Fills the tables of shaders and pipelines.
#pragma once

#include <map>
#include <set>

#include "d3d12/shader/reflection.h"
#include "d3d12/stored/stored_objects.h"
#include "seal/shader_table.h"

namespace fp {

struct SealedPipeline {
  std::set<Hash> shaders;
  std::set<uint32_t> vertex_slots;  // Those that its input layout names.
  bool writes_depth = true;
  bool writes_stencil = true;
  bool is_state_object = false;
};

class PipelineTables {
 public:
  PipelineTables(FrameWriter& file, ShaderTable& table) : file_(file), table_(table) {}

  void add(const steps::Shader& shader);
  void add(const steps::Created& created);
  void add(const steps::Exported& exported);

  // Null for what is no pipeline. It stays valid.
  const SealedPipeline* find(ObjectId id) const;
  std::shared_ptr<const PipelineShader> shader(Hash hash) const;
  std::span<const NamedBinding> names_in(Hash shader) const { return shaders_.at(shader).names; }

 private:
  struct KnownShader {
    std::shared_ptr<const PipelineShader> shader;
    std::vector<NamedBinding> names;
  };

  FrameWriter& file_;
  ShaderTable& table_;
  std::map<Hash, KnownShader> shaders_;
  std::map<ObjectId, SealedPipeline> pipelines_;
};

class SealedObjects : public StoredObjects {
 public:
  explicit SealedObjects(const PipelineTables& pipelines)
      : StoredObjects(std::bind_front(&PipelineTables::shader, &pipelines)),
        pipelines_(pipelines) {}

  const SealedPipeline* sealed_pipeline(ObjectId id) const { return pipelines_.find(id); }

  std::span<const NamedBinding> names_in(Hash shader) const { return pipelines_.names_in(shader); }

 private:
  const PipelineTables& pipelines_;
};

}  // namespace fp
