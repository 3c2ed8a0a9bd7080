// Remembers who last read and wrote each word, to find two uses that nothing puts in order.
#pragma once

#include <map>
#include <unordered_map>

#include "watch/descriptions.h"

namespace fp::watch {

struct Toucher {
  uint32_t call = 0;    // Counts from 1.
  uint32_t round = 0;   // Counts the groups, and the barriers within each.
  uint32_t thread = 0;  // Within its group.
  ir::Value value = 0;
  bool is_atomic = false;
  bool matters = false;  // A write that changed something, or a read that is surely used.
};

class Races {
 public:
  // Both are of this call, unless `earlier.call` says otherwise.
  struct Conflict {
    Toucher earlier;
    bool earlier_wrote = false;
    bool in_one_group = false;
  };

  void begin_call() { ++call_; }
  void begin_group();
  void meet() { ++round_; }
  uint32_t call() const { return call_; }
  // All that has touched it is over. None stands for every resource.
  void settle(ObjectId resource);

  // `within_call` is false where the order of a call's own threads is not checked.
  std::optional<Conflict> note(const cpu::Touch& touch, Toucher toucher, bool within_call);
  // An atomic's effect is known only after it.
  void note_change(const cpu::Touch& touch) { entry_for(touch).write.matters = true; }

 private:
  struct Entry {
    Toucher write, read;
  };
  static constexpr uintptr_t kInPage = 256;
  using Page = std::array<Entry, kInPage>;
  using Pages = std::unordered_map<uintptr_t, Page>;

  Entry& entry_for(const cpu::Touch& touch);

  uint32_t call_ = 0;
  uint32_t round_ = 0;
  uint32_t first_round_ = 0;  // Of this group.
  std::map<ObjectId, Pages> resources_;
  Pages group_;
};

}  // namespace fp::watch
