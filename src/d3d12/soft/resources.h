// Describes Direct3D's resources to the CPU's memory.
#pragma once

#include "d3d12/stored/stored_objects.h"
#include "redo/memory.h"

namespace fp::soft {

// Empty if the CPU can keep it.
std::string why_not_kept(const ResourceInfo& info);

using HeapSizes = std::function<uint64_t(ObjectId heap)>;

// Throws an Error if the resource is not alive, or has no such subresource.
redo::Subresource described(Objects& objects, const HeapSizes& heap_sizes, ObjectId resource,
                            uint32_t subresource);

}  // namespace fp::soft
