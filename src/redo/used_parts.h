// Works out, from one use after another, which parts of resources a stretch needs and writes.
#pragma once

#include "model/probing.h"
#include "model/range_set.h"

namespace fp::redo {

class UsedParts {
 public:
  struct Use {
    ObjectId resource = ObjectId::None;
    bool is_buffer = false;
    Range range;  // Bytes of a buffer, or subresources of a texture.
    bool is_idle = false;
    bool writes = false;
    bool replaces = false;  // What it leaves does not depend on what was there.
    bool is_drawn = false;
    bool is_sampled = false;  // Or reached in any other way than as a target, or by a clear.
  };
  using WholeSubresource = std::function<Region(ObjectId texture, uint32_t subresource)>;

  void add(const Use& use);

  std::vector<StretchInput> inputs(const WholeSubresource& whole) const;
  std::vector<Region> written(const WholeSubresource& whole) const;
  bool reads_its_targets() const;

 private:
  struct Parts {
    std::vector<Region> regions(ObjectId id, Range range, const WholeSubresource& whole) const;

    bool is_buffer = false;
    RangeSet read, idle, replaced, written, drawn, sampled;
  };

  std::map<ObjectId, Parts> parts_;
};

}  // namespace fp::redo
