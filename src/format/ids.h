// The ids that a capture uses.
#pragma once

#include <cstdint>

namespace fp {

// Given in order of creation, and never reused within a run.
enum class ObjectId : uint64_t { None = 0 };

// Ascend from 1, in an order the GPU could have run.
enum class EventId : uint64_t { None = 0 };
enum class CheckpointId : uint64_t { None = 0 };

}  // namespace fp
