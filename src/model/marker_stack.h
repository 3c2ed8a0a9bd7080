// The markers that are open on one queue. Its lists share them, so a marker may span lists.
//
// An EndEvent on a list ends a list's marker, and one on the queue ends the queue's. So a list that
// lacks an EndEvent, or has one too many, does not move the markers around it.
#pragma once

#include <array>
#include <cstdint>
#include <utility>
#include <vector>

#include "base/hash.h"

namespace fp {

enum class MarkerPlace : uint8_t { List, Queue };

template <class Marker>
class MarkerStack {
 public:
  struct Entry {
    Marker marker;
    MarkerPlace place{};
    bool ended = false;  // A list has ended it, but a marker of the queue inside it is still open.
  };

  void begin(Marker marker, MarkerPlace place) {
    open_at(place).push_back(entries_.size());
    entries_.push_back({.marker = std::move(marker), .place = place});
  }

  // `closed` gets each marker once it is off the stack, innermost first.
  void end(MarkerPlace place, auto closed) {
    std::vector<size_t>& open = open_at(place);
    if (open.empty()) return;
    const size_t index = open.back();
    open.pop_back();
    entries_[index].ended = true;
    if (place == MarkerPlace::Queue) keep_first(index, closed);
    while (!entries_.empty() && entries_.back().ended) keep_first(entries_.size() - 1, closed);
  }

  void keep_first(size_t count, auto closed) {
    while (entries_.size() > count) {
      Entry last = std::move(entries_.back());
      entries_.pop_back();
      if (!last.ended) open_at(last.place).pop_back();
      closed(last.marker);
    }
  }

  // Outermost first.
  const std::vector<Entry>& entries() const { return entries_; }

 private:
  std::vector<size_t>& open_at(MarkerPlace place) { return open_[std::to_underlying(place)]; }

  std::vector<Entry> entries_;
  std::array<std::vector<size_t>, 2> open_;  // For each place, the entries that have not ended.
};

}  // namespace fp
