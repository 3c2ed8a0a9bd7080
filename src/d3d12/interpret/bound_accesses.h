// The resources that an action reaches through what is bound and through its records, its targets
// aside.
#pragma once

#include <unordered_map>

#include "d3d12/interpret/bindings.h"
#include "d3d12/interpret/skim.h"
#include "model/range_set.h"

namespace fp {

// Serves one submission, during which descriptors cannot change. A slot that is only read
// is therefore reported once, however many draws use it.
class BoundAccesses {
 public:
  explicit BoundAccesses(Objects& objects) : objects_(objects), bindings_(objects) {}

  struct Reached {
    std::vector<Access> accesses;
    // A shader can write through a root table that lies in no bound heap. What it reaches there is
    // not known.
    bool has_stray_table = false;
    size_t lost_addresses = 0;  // Of the records', so many lie in no buffer.
  };

  // Takes any action, with its records if it is `addressed` and they could be read. The result
  // lasts until the next.
  const Reached& of(const Action& action, const CallRecords* records = nullptr);

  // What the draws read, but for what earlier such calls have given.
  const Reached& of(const SkippedDraws& draws);
  // Each action. A resource that goes back to COMMON is promoted anew by its next use.
  void see(const Action& action);

 private:
  // What was read in one way.
  struct Reads {
    DescriptorKind kind{};  // Unwritten for addresses.
    Use use;
    uint32_t purpose = 0;
    std::map<ObjectId, RangeSet> slots;
    std::unordered_map<uint64_t, uint64_t> ends;  // By address.
  };

  Accesses start();
  Reads& reads_like(DescriptorKind kind, const Use& use);
  void add_read_slots(ObjectId heap, Range slots, DescriptorKind kind, const Use& use,
                      Accesses& out);
  void add_read_addresses(const AddressReads& reads, Accesses& out);
  // False for a stray table.
  bool add(std::span<const Binding> bindings, Accesses& out);
  void add_table(const Binding& binding, Accesses& out);
  void add_slots(ObjectId heap, Range slots, const Reach& reach, Accesses& out);
  size_t add_records(const Action& action, const CallRecords& records, Accesses& out);

  Objects& objects_;
  Bindings bindings_;
  // By heap, first and end slot, type and what the shader does: what it writes there, and the
  // acceleration structures.
  using Slots = std::tuple<ObjectId, uint64_t, uint64_t, D3D12_DESCRIPTOR_RANGE_TYPE, bool, bool>;
  std::pmr::monotonic_buffer_resource memory_;
  std::pmr::map<Slots, std::vector<Access>> writes_{&memory_};
  std::vector<Reads> reads_;
  uint32_t purposes_ = 0;
  Reached reached_;
};

}  // namespace fp
