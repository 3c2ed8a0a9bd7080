// The views that a submission has read, and that need no planning when it reads them again.
#pragma once

#include <algorithm>

#include "vulkan/interpret/object.h"

namespace fp::vk {

// It may forget any of them.
class ReadViews {
 public:
  bool has(uint64_t view) const { return all_[place_of(view)].view == view; }
  void add(uint64_t view, const Object& image) { all_[place_of(view)] = {view, &image}; }

  // `disturbed` is as KnownContents gives it, and only grows.
  void catch_up(std::span<const Object* const> disturbed) {
    constexpr size_t kMostLookedFor = 8;
    disturbed = disturbed.subspan(std::exchange(seen_, disturbed.size()));
    if (disturbed.empty()) return;
    for (Entry& each : all_) {
      if (disturbed.size() > kMostLookedFor || std::ranges::contains(disturbed, each.image))
        each = {};
    }
  }

 private:
  struct Entry {
    uint64_t view = 0;
    const Object* image = nullptr;
  };
  static constexpr int kBits = 10;
  static size_t place_of(uint64_t view) { return view * 0x9e3779b97f4a7c15 >> (64 - kBits); }

  std::array<Entry, size_t{1} << kBits> all_;
  size_t seen_ = 0;
};

}  // namespace fp::vk
