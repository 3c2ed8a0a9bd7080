// Finds what we keep for a handle, in a few instructions and with no lock.
#pragma once

#include <atomic>
#include <bit>
#include <cstring>
#include <deque>
#include <memory>
#include <mutex>
#include <unordered_map>
#include <vector>

namespace fp::vk {

// A value has an atomic `key`. It is used again for another handle, but never freed, so a stale
// pointer in the table does no harm. Safe on any thread.
template <class Value>
class QuickMap {
 public:
  QuickMap() { rebuild(); }

  // Null if there is none.
  Value* find(uint64_t key) {
    const Table& table = *table_.load(std::memory_order_acquire);
    for (size_t place = hash_of(key);; ++place) {
      Value* const value = table.values[place & table.mask].load(std::memory_order_acquire);
      if (!value || key == 0) return look_up(key);
      if (value->key.load(std::memory_order_relaxed) == key) return value;
    }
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
    4 * ++taken_ > tables_.back().mask ? rebuild() : enter(tables_.back(), *value);
    return *value;
  }

  void remove(Value& value) {
    const std::lock_guard lock(mutex_);
    all_.erase(value.key.exchange(0));
    unused_.push_back(&value);
  }

 private:
  // At most a quarter of it is taken, so a search ends.
  struct Table {
    size_t mask = 0;
    std::unique_ptr<std::atomic<Value*>[]> values;
  };

  static size_t hash_of(uint64_t key) { return key * 0x9e3779b97f4a7c15 >> 32; }

  static void enter(Table& table, Value& value) {
    size_t place = hash_of(value.key);
    while (table.values[place & table.mask]) ++place;
    table.values[place & table.mask].store(&value, std::memory_order_release);
  }

  // A thread that searches meanwhile may miss a value, and then takes the lock.
  void rebuild() {
    const size_t size = std::bit_ceil(std::max<size_t>(6 * all_.size(), 256));
    if (tables_.empty() || tables_.back().mask < size - 1)
      tables_.push_back({size - 1, std::make_unique<std::atomic<Value*>[]>(size)});
    Table& table = tables_.back();
    for (size_t place = 0; place <= table.mask; ++place)
      table.values[place].store(nullptr, std::memory_order_relaxed);
    for (const auto& [key, value] : all_) enter(table, *value);
    taken_ = all_.size();
    table_.store(&table, std::memory_order_release);
  }

  [[gnu::noinline]] Value* look_up(uint64_t key) {
    const std::lock_guard lock(mutex_);
    const auto found = all_.find(key);
    return found == all_.end() ? nullptr : found->second;
  }

  std::atomic<const Table*> table_;
  std::deque<Table> tables_;  // A thread may still search one that has become too small.
  size_t taken_ = 0;
  std::mutex mutex_;
  std::unordered_map<uint64_t, Value*> all_;
  std::deque<Value> values_;
  std::vector<Value*> unused_;
};

}  // namespace fp::vk
