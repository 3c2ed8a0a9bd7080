// The recorded objects, with what the tables know of each pipeline.
#pragma once

#include "d3d12/recording/recorded_objects.h"
#include "d3d12/seal/pipeline_tables.h"

namespace fp {

class SealedObjects : public RecordedObjects {
 public:
  explicit SealedObjects(const PipelineTables& pipelines)
      : RecordedObjects(std::bind_front(&PipelineTables::shader, &pipelines)),
        pipelines_(pipelines) {}

  const SealedPipeline* sealed_pipeline(ObjectId id) const { return pipelines_.find(id); }

 private:
  const PipelineTables& pipelines_;
};

}  // namespace fp
