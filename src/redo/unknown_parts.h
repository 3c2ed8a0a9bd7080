// The parts of resources that hold what a call which was left out would have written.
#pragma once

#include "redo/memory.h"

namespace fp::redo {

class UnknownParts {
 public:
  explicit UnknownParts(Memory& memory) : memory_(memory) {}

  bool empty() const { return parts_.empty(); }
  void clear() { parts_.clear(); }
  void add(const Region& region, const std::string& why);
  void remove(const Region& region);
  // Empty if all of it is known.
  std::string why_unknown(const Region& region) const;

  // Makes it known, with the live run's bytes if there are any, and the CPU can keep them.
  void put(const Region& region, const std::optional<Bytes>& bytes);

 private:
  Memory& memory_;
  std::map<Memory::Key, RangeMap<std::string>> parts_;
};

}  // namespace fp::redo
