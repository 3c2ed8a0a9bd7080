#include "d3d12/soft/unknown_parts.h"

namespace fp::soft {
namespace {

Range range_in_memory(const ResourceInfo& info, const Region& region) {
  const uint64_t first =
      region.first + (Memory::key_of(info, 0).first == info.id ? 0 : info.heap_offset);
  return {first, first + region.count};
}

}  // namespace

void UnknownParts::add(const ResourceInfo& info, const Region& region, const std::string& why) {
  parts_[Memory::key_of(info, region.subresource)].set(range_in_memory(info, region), why);
}

void UnknownParts::remove(const ResourceInfo& info, const Region& region) {
  const auto found = parts_.find(Memory::key_of(info, region.subresource));
  if (found == parts_.end()) return;
  found->second.erase(range_in_memory(info, region));
  if (found->second.empty()) parts_.erase(found);
}

std::string UnknownParts::why_unknown(const ResourceInfo& info, const Region& region) const {
  const auto found = parts_.find(Memory::key_of(info, region.subresource));
  if (found == parts_.end()) return why_not_kept(info);
  const auto runs = found->second.overlapping(range_in_memory(info, region));
  return runs.empty() ? why_not_kept(info) : runs.front().value;
}

}  // namespace fp::soft
