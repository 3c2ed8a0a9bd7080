#include "d3d12/intercept/registry.h"

#include <algorithm>
#include <array>
#include <condition_variable>
#include <mutex>
#include <unordered_map>
#include <vector>

namespace fp::intercept {
namespace {

struct Shard {
  Wrapper* find(const void* pointer) const {
    const auto found = wrappers.find(pointer);
    return found == wrappers.end() ? nullptr : found->second;
  }

  std::mutex mutex;
  std::unordered_map<const void*, Wrapper*> wrappers;
  std::vector<const void*> claimed;
  std::condition_variable claim_ended;
};

Shard& shard_of(const void* pointer) {
  constexpr size_t kShards = 61;  // A prime, since addresses are aligned.
  // Never destroyed: programs release objects from their own static destructors.
  static auto& shards = *new std::array<Shard, kShards>;
  return shards[reinterpret_cast<uintptr_t>(pointer) % kShards];
}

}  // namespace

Wrapper* find_wrapper(const void* pointer) noexcept {
  Shard& shard = shard_of(pointer);
  const std::lock_guard lock(shard.mutex);
  return shard.find(pointer);
}

void* real_if_face(void* value) noexcept {
  Shard& shard = shard_of(value);
  const std::lock_guard lock(shard.mutex);
  const Wrapper* const wrapper = shard.find(value);
  return wrapper && wrapper->face() == value ? wrapper->real_unknown() : value;
}

void register_pointer(const void* pointer, Wrapper& wrapper) {
  Shard& shard = shard_of(pointer);
  const std::lock_guard lock(shard.mutex);
  shard.wrappers[pointer] = &wrapper;
}

void forget_pointer(const void* pointer, const Wrapper& wrapper) noexcept {
  Shard& shard = shard_of(pointer);
  const std::lock_guard lock(shard.mutex);
  if (shard.find(pointer) == &wrapper) shard.wrappers.erase(pointer);
}

Claim::Claim(const void* identity) : identity_(identity) {
  Shard& shard = shard_of(identity);
  std::unique_lock lock(shard.mutex);
  shard.claim_ended.wait(lock, [&] { return !std::ranges::contains(shard.claimed, identity); });
  existing_ = shard.find(identity);
  if (!existing_) shard.claimed.push_back(identity);
}

Claim::~Claim() {
  if (existing_) return;
  Shard& shard = shard_of(identity_);
  const std::lock_guard lock(shard.mutex);
  std::erase(shard.claimed, identity_);
  shard.claim_ended.notify_all();
}

}  // namespace fp::intercept
