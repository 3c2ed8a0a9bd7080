// How gigabytes of contents flow through a few blocks of staging memory.
#pragma once

#include "base/bytes.h"

namespace fp {

constexpr uint64_t kBulkBatch = 32 * kMiB;
// While one batch is written, the GPU fills the others.
constexpr uint64_t kBulkInFlight = 4 * kBulkBatch;

}  // namespace fp
