// The ids that a capture uses.
#pragma once

#include <cstdint>
#include <format>
#include <utility>

namespace fp {

// Given in order of creation, and never reused within a run.
enum class ObjectId : uint64_t { None = 0 };

// Ascend from 1, in an order the GPU could have run.
enum class EventId : uint64_t { None = 0 };
enum class CheckpointId : uint64_t { None = 0 };

}  // namespace fp

// Each prints as its number.
template <class Id>
  requires(std::is_scoped_enum_v<Id> && std::same_as<std::underlying_type_t<Id>, uint64_t>)
struct std::formatter<Id> : std::formatter<uint64_t> {
  auto format(Id id, auto& context) const {
    return std::formatter<uint64_t>::format(std::to_underlying(id), context);
  }
};
