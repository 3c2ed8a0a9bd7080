// Finds what we keep for a handle, in a few instructions and with no lock once it has been found.
#pragma once

#include <atomic>
#include <deque>
#include <mutex>
#include <unordered_map>

namespace fp::vk {

// A value has an atomic `key`. It is used again for another handle, but never freed, so a stale
// pointer in the cache does no harm. Safe on any thread.
template <class Value>
class QuickMap {
 public:
  // Null if there is none.
  Value* find(uint64_t key) {
    Value* const cached = cache_[slot_of(key)].load(std::memory_order_acquire);
    return cached && cached->key.load(std::memory_order_relaxed) == key ? cached : look_up(key);
  }

  // It is as its last user left it.
  Value& add(uint64_t key) {
    const std::lock_guard lock(mutex_);
    Value*& value = all_[key];
    if (!value && unused_.empty()) value = &values_.emplace_back();
    if (!value) {
      value = unused_.back();
      unused_.pop_back();
    }
    value->key = key;
    cache_[slot_of(key)].store(value, std::memory_order_release);
    return *value;
  }

  void remove(Value& value) {
    const std::lock_guard lock(mutex_);
    all_.erase(value.key.exchange(0));
    unused_.push_back(&value);
  }

 private:
  static constexpr int kSlotBits = 15;
  static size_t slot_of(uint64_t key) { return key * 0x9e3779b97f4a7c15 >> (64 - kSlotBits); }

  [[gnu::noinline]] Value* look_up(uint64_t key) {
    const std::lock_guard lock(mutex_);
    const auto found = all_.find(key);
    if (found == all_.end()) return nullptr;
    cache_[slot_of(key)].store(found->second, std::memory_order_release);
    return found->second;
  }

  std::array<std::atomic<Value*>, size_t{1} << kSlotBits> cache_{};
  std::mutex mutex_;
  std::unordered_map<uint64_t, Value*> all_;
  std::deque<Value> values_;
  std::vector<Value*> unused_;
};

}  // namespace fp::vk
