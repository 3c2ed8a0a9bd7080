// Keeps the profile's queries from one submission to the next, since a driver makes them slowly.
#pragma once

#include <algorithm>
#include <memory>
#include <mutex>
#include <vector>

namespace fp::live {

// Safe on any thread.
template <class Queries>
class SpareQueries {
 public:
  // Null if none `serves`.
  std::unique_ptr<Queries> take(auto serves) {
    const std::lock_guard lock(mutex_);
    const auto found = std::ranges::find_if(all_, [&](const auto& each) { return serves(*each); });
    if (found == all_.end()) return nullptr;
    std::unique_ptr<Queries> taken = std::move(*found);
    all_.erase(found);
    return taken;
  }

  // The GPU must be done with them. Those that have lain unused the longest make room.
  void give_back(std::unique_ptr<Queries> queries) {
    constexpr size_t kMostSpare = 64;
    const std::lock_guard lock(mutex_);
    if (all_.size() == kMostSpare) all_.erase(all_.begin());
    all_.push_back(std::move(queries));
  }

 private:
  std::mutex mutex_;
  std::vector<std::unique_ptr<Queries>> all_;
};

}  // namespace fp::live
