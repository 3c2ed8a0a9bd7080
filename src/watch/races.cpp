#include "watch/races.h"

#include <cstring>

namespace fp::watch {

void Races::begin_group() {
  first_round_ = ++round_;
  group_.clear();
}

void Races::settle(ObjectId resource) {
  resource == ObjectId::None ? resources_.clear() : void(resources_.erase(resource));
}

Races::Entry& Races::entry_for(const cpu::Touch& touch) {
  const bool is_counter = touch.kind == cpu::Touch::Kind::Count;
  Pages& pages = touch.view
                     ? resources_[is_counter ? touch.view->counter_resource : touch.view->resource]
                     : group_;
  const uint32_t unit = touch.level ? touch.size : std::min<uint32_t>(touch.size, kWord);
  const uintptr_t index = reinterpret_cast<uintptr_t>(touch.bytes) / unit;
  return pages[index / kInPage * cpu::kLargestTexel + unit % cpu::kLargestTexel][index % kInPage];
}

std::optional<Races::Conflict> Races::note(const cpu::Touch& touch, Toucher toucher,
                                           bool within_call) {
  Entry& entry = entry_for(touch);
  toucher.call = call_;
  toucher.round = round_;
  const auto is_unordered = [&](const Toucher& earlier) {
    if (earlier.call == 0 || (earlier.is_atomic && toucher.is_atomic)) return false;
    return earlier.call != call_ ||
           (within_call && (earlier.round < first_round_ ||
                            (earlier.round == round_ && earlier.thread != toucher.thread)));
  };
  const auto conflict = [&](const Toucher& earlier, bool wrote) {
    return Conflict{
        .earlier = earlier, .earlier_wrote = wrote, .in_one_group = earlier.round == round_};
  };
  std::optional<Conflict> found;
  if (!touch.changes()) {
    if (entry.write.matters && is_unordered(entry.write)) found = conflict(entry.write, true);
    // A thread that reads and then writes must not hide another's read.
    if (!is_unordered(entry.read) || (toucher.matters && !entry.read.matters)) entry.read = toucher;
    return found;
  }
  const bool changes =
      toucher.is_atomic || std::memcmp(touch.bytes, touch.written, touch.size) != 0;
  if (changes && is_unordered(entry.write) && (entry.write.matters || !entry.write.is_atomic)) {
    found = conflict(entry.write, true);
  } else if (changes && is_unordered(entry.read)) {
    found = conflict(entry.read, false);
  }
  toucher.matters = (changes && !toucher.is_atomic) ||
                    (entry.write.matters && is_unordered(entry.write)) ||
                    (entry.write.matters && entry.write.round == round_);
  entry.write = toucher;
  return found;
}

}  // namespace fp::watch
