// The descriptors that one submission reaches. Many slots are copies of few descriptors, so each of
// those is looked at once.
#pragma once

#include "d3d12/record/described_objects.h"

namespace fp::record {

class ReachedSlots {
 public:
  struct Resolved {
    Descriptor view;  // As the GPU will see it, or Unwritten where it is not to be captured.
    bool is_settled = false;
  };
  using Resolve = std::function<Resolved(Descriptor)>;

  explicit ReachedSlots(Resolve resolve) : resolve_(std::move(resolve)) {}

  // As Objects has them.
  Descriptor at(Described& heap, uint32_t index);
  void for_each(Described& heap, Range slots, SlotPurpose purpose,
                const std::function<void(const Descriptor&)>& visit);

  // The slots that differ from what the capture has.
  class Changes {
   public:
    bool empty() const { return runs_.empty(); }
    steps::Descriptors step(ObjectId device) const;

   private:
    friend class ReachedSlots;
    struct Run {
      ObjectId heap;
      uint32_t first;
      uint32_t count;
    };

    std::deque<Descriptor> descriptors_;
    std::vector<Run> runs_;
    std::deque<uint32_t> contents_;  // For each slot of the runs, which descriptor it holds.
  };
  // It ends the submission.
  Changes take_changes();

 private:
  struct Known {
    uint64_t hash = 0;  // 0 for an unwritten one.
    uint32_t number = 0;
    uint32_t index = 0;  // Among the descriptors.
    uint32_t purpose = 0;
    bool is_taken = false;
    bool is_settled = false;
  };

  Known& reach(ObjectId heap, uint32_t index, uint32_t number, WrittenSlots::Block& written);
  Known& place_for(uint32_t number);
  Known& learn(uint32_t number);

  Resolve resolve_;
  std::vector<Known> known_{256};  // An open hash table.
  Changes changes_;
};

}  // namespace fp::record
