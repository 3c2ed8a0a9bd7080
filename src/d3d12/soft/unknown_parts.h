// The parts of resources that hold what a call which was left out would have written.
#pragma once

#include "d3d12/soft/memory.h"

namespace fp::soft {

class UnknownParts {
 public:
  bool empty() const { return parts_.empty(); }
  void add(const ResourceInfo& info, const Region& region, const std::string& why);
  void remove(const ResourceInfo& info, const Region& region);
  // Empty if all of it is known.
  std::string why_unknown(const ResourceInfo& info, const Region& region) const;

 private:
  std::map<std::pair<ObjectId, uint32_t>, RangeMap<std::string>> parts_;
};

}  // namespace fp::soft
