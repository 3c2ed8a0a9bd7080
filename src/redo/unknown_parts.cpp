#include "redo/unknown_parts.h"

namespace fp::redo {
namespace {

Range range_in_memory(const Subresource& whole, const Region& region) {
  return {whole.heap_offset + region.first, whole.heap_offset + region.first + region.count};
}

}  // namespace

void UnknownParts::add(const Region& region, const std::string& why) {
  const Subresource whole = memory_.describe(region);
  parts_[Memory::key_of(whole, region)].set(range_in_memory(whole, region), why);
}

void UnknownParts::remove(const Region& region) {
  if (empty()) return;
  const Subresource whole = memory_.describe(region);
  const auto found = parts_.find(Memory::key_of(whole, region));
  if (found == parts_.end()) return;
  found->second.erase(range_in_memory(whole, region));
  if (found->second.empty()) parts_.erase(found);
}

std::string UnknownParts::why_unknown(const Region& region) const {
  const Subresource whole = memory_.describe(region);
  const auto found = parts_.find(Memory::key_of(whole, region));
  if (found == parts_.end()) return whole.lack;
  const auto runs = found->second.overlapping(range_in_memory(whole, region));
  return runs.empty() ? whole.lack : runs.front().value;
}

void UnknownParts::put(const Region& region, const std::optional<Bytes>& bytes) {
  if (!bytes || !memory_.describe(region).lack.empty()) return;
  memory_.put(region, *bytes);
  remove(region);
}

}  // namespace fp::redo
