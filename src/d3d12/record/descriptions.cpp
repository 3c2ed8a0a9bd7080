#include "d3d12/record/descriptions.h"

#include <algorithm>

#include "capture/guard.h"

namespace fp::record {
namespace {

constexpr size_t kInSupply = 256;
constexpr size_t kNeighbours = 64;  // So many slots share a supply.
// Between two searches, at least so many descriptions are made, and one for so many slots.
constexpr size_t kLeastBetweenSearches = 16384;
constexpr size_t kSlotsForEach = 8;

}  // namespace

Descriptions::Descriptions() {
  for (Supply& supply : supplies_) supply.unused.reserve(kInSupply);
  add_block();
  unused_.pop_back();  // Number 0.
}

void Descriptions::add_heap(std::span<Slot> slots) {
  const std::lock_guard lock(mutex_);
  heaps_.emplace(slots.data(), slots.size());
  slots_ += slots.size();
}

void Descriptions::remove_heap(std::span<Slot> slots) noexcept {
  const std::lock_guard lock(mutex_);
  slots_ -= heaps_.erase(slots.data()) * slots.size();
}

void Descriptions::write(Slot& slot, const Descriptor& descriptor) noexcept {
  const size_t place = reinterpret_cast<uintptr_t>(&slot) / sizeof slot / kNeighbours;
  Supply& supply = supplies_[place % supplies_.size()];
  std::unique_lock lock(supply.lock);
  while (supply.unused.empty()) {
    lock.unlock();
    const bool has_more = guarded([&] {
      refill(supply);
      return true;
    });
    lock.lock();
    if (!has_more) return slot.store(0);
  }
  const uint32_t number = supply.unused.back();
  supply.unused.pop_back();
  at(number).write(descriptor);
  slot.store(number, std::memory_order_release);
}

size_t Descriptions::capacity() {
  const std::lock_guard lock(mutex_);
  return capacity_;
}

void Descriptions::refill(Supply& supply) {
  const std::lock_guard lock(mutex_);
  const size_t between = std::max({in_use_, slots_ / kSlotsForEach, kLeastBetweenSearches});
  if (unused_.empty() && capacity_ >= in_use_ + between) find_unused();
  if (unused_.empty()) add_block();
  const std::lock_guard filling(supply.lock);
  for (; !unused_.empty() && supply.unused.size() < kInSupply; unused_.pop_back())
    supply.unused.push_back(unused_.back());
}

void Descriptions::add_block() {
  if (capacity_ == kInBlock * kMostBlocks) throw std::bad_alloc();
  unused_.reserve(kInBlock);
  blocks_[capacity_ / kInBlock] = std::make_unique<Block>();
  capacity_ += kInBlock;
  for (uint32_t i = 1; i <= kInBlock; ++i) unused_.push_back(capacity_ - i);
}

void Descriptions::find_unused() {
  std::vector<uint8_t> is_used(capacity_);
  unused_.reserve(capacity_);
  for (Supply& supply : supplies_) {
    supply.lock.lock();
    supply.unused.clear();
  }
  ++searching_;
  ++searches_made_;
  // A copy that ended just now may show only after its target was passed. The second look sees it.
  for (int look = 0; look < 2; ++look) {
    for (const auto [first, count] : heaps_) {
      for (const Slot& slot : std::span(first, count))
        is_used[slot.load(std::memory_order_acquire)] = 1;
    }
  }
  --searching_;
  for (Supply& supply : supplies_) supply.lock.unlock();
  for (uint32_t number = capacity_ - 1; number > 0; --number) {
    if (!is_used[number]) unused_.push_back(number);
  }
  in_use_ = capacity_ - unused_.size();
}

void Descriptions::wait_for_search() noexcept { const std::lock_guard lock(mutex_); }

}  // namespace fp::record
