// Works out, from the accesses of one work after another, what a stretch needs and writes.
#pragma once

#include "d3d12/probe/flat_stretch.h"
#include "redo/used_parts.h"

namespace fp::probe {

class StretchUses {
 public:
  explicit StretchUses(FlatStretch& stretch) : stretch_(stretch) {}

  // With `replaces`, what it writes does not depend on what was there.
  void add(std::span<const Access> accesses, bool replaces, FlatWork& work);
  void finish();

 private:
  void note_parts(const Access& access, bool idle, bool replaces);
  void note_state(const StateNeed& need);

  FlatStretch& stretch_;
  std::map<ObjectId, D3D12_RESOURCE_DESC> descs_;
  redo::UsedParts parts_;
  std::map<std::pair<ObjectId, uint32_t>, D3D12_RESOURCE_STATES> states_;
};

}  // namespace fp::probe
