// The recorded objects, with what the tables know of each pipeline.
#pragma once

#include "d3d12/stored/stored_objects.h"
#include "d3d12/tables/pipeline_tables.h"

namespace fp {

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
