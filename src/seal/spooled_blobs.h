// Moves a spool's bulk data into a new file: its blobs, and the steps that are kept as blobs.
#pragma once

#include "seal/kept_snapshots.h"
#include "seal/step_tables.h"
#include "store/blob_writer.h"

namespace fp {

// Is thrown for the first blob whose bytes are not what was written.
struct DamagedBlob : std::exception {
  explicit DamagedBlob(uint64_t from) : start(from) {}

  uint64_t start;
};

// `damaged_from` is as SpoolReader takes it.
void move_blobs(const ApiTables& api, const SealRequest& request, uint64_t damaged_from,
                KeptChunks kept, BlobWriter& blobs);

}  // namespace fp
