// Follows what a draw or dispatch has bound: reports the slots that are wrong, and gives the uses
// of those that are right.
#pragma once

#include <set>

#include "d3d12/check/touch.h"
#include "d3d12/recording/recorded_objects.h"
#include "d3d12/timeline/bindings.h"

namespace fp {

struct BoundCall {
  const Bindings& bindings;
  bool draws = false;
  bool runs = true;  // False where the GPU decides that.
  EventSite at;
  std::span<const EventSite> set_at;  // For each root parameter.
};

class DescriptorCheck {
 public:
  DescriptorCheck(RecordedObjects& objects, Findings& findings)
      : objects_(objects), findings_(findings) {}

  // False if the shaders can reach more than was added to `out`.
  bool add_shaders(const BoundCall& call, std::vector<Touch>& out);
  // A target, or the view that a clear names.
  void check_view(const Descriptor& view, EventSite at, EventSite bound_at);

  // Before `objects` learns of them.
  void see(const records::Resource& resource);
  void see(const records::Destroyed& destroyed);
  void see(const records::Descriptors&) { dead_slots_.clear(); }

  // Placed buffers that overlap have the same addresses, so an address does not say which is meant.
  // Their uses are left out.
  void add_by_address(std::span<const Access> accesses, std::vector<Touch>& out);

 private:
  struct Place;

  bool add_table(const Place& place, uint64_t handle, std::vector<Touch>& out);
  void add_slot(const Place& place, const Descriptor& view, std::vector<Touch>& out);
  void add_address(const Place& place, uint64_t address, uint64_t size, std::vector<Touch>& out);
  void find_dead_slot(Place place, ObjectId heap, Range slots);
  const DescriptorHeapInfo* bound_heap(const Bindings& bindings, bool samplers);
  bool is_dead(ObjectId resource);
  void report(const Place& place, FindingKind kind, bool certain, ObjectId resource,
              std::string_view fault);

  RecordedObjects& objects_;
  Findings& findings_;
  std::map<std::pair<ObjectId, ObjectId>, std::vector<Reach>> reaches_;
  std::map<std::pair<ObjectId, DescriptorKind>, std::set<uint32_t>> dead_slots_;  // By heap.
  std::map<ObjectId, std::map<ObjectId, bool>> overlapping_;  // By heap and buffer.
  AddressMap freed_;
};

}  // namespace fp
