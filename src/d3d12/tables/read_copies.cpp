#include "d3d12/tables/read_copies.h"

#include <algorithm>
#include <ranges>

#include "d3d12/interpret/subresources.h"

namespace fp {

void ReadCopies::see(const steps::Data& data) {
  const Key key{data.checkpoint, data.copy};
  seen_[key] = data.failure.empty() ? std::optional(data.blob) : std::nullopt;
  awaited_.erase(key);
}

void ReadCopies::use(const Plan& plan) {
  by_call_.clear();
  awaited_.clear();
  const auto add = [&](const Copy& copy) {
    if (copy.kind != CopyKind::Input && copy.kind != CopyKind::Records) return;
    const Key key{is_checkpoint(copy.kind), copy.id};
    by_call_.emplace(copy.reader, std::pair(key, copy.region));
    if (!seen_.contains(key)) awaited_.insert(key);
  };
  // Records come first, since they are what a replay runs.
  std::ranges::for_each(plan.records, add);
  std::ranges::for_each(plan.copies, add);
}

ReadBytes ReadCopies::reader(uint32_t call) {
  loaded_.clear();
  return std::bind_front(&ReadCopies::read, this, call);
}

std::expected<Bytes, std::string> ReadCopies::read(uint32_t call, uint64_t address, uint64_t size) {
  ByteView longest;
  const auto [first, end] = by_call_.equal_range(call);
  for (const auto& [key, region] : std::ranges::subrange(first, end) | std::views::values) {
    const TrackedResource* buffer = objects_.resource(region.resource);
    const auto seen = seen_.find(key);
    if (!buffer || !is_buffer(buffer->info.desc) || seen == seen_.end() || !seen->second) continue;
    const uint64_t offset = address - (buffer->info.address + region.first);
    if (offset >= region.count) continue;
    const auto [known, is_new] = loaded_.try_emplace(*seen->second);
    if (is_new) known->second = file_.blob(known->first);
    const std::optional<Bytes>& bytes = known->second;
    if (bytes && offset < bytes->size() && bytes->size() - offset > longest.size())
      longest = ByteView(*bytes).subspan(offset);
    if (longest.size() >= size) break;
  }
  if (longest.empty()) return std::unexpected("they were not copied");
  longest = longest.first(std::min<uint64_t>(size, longest.size()));
  return Bytes(longest.begin(), longest.end());
}

}  // namespace fp
