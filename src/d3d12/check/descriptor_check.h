// Follows what a draw or dispatch has bound: reports the slots that are wrong, and gives the uses
// of those that are right.
#pragma once

#include <set>

#include "d3d12/check/touch.h"
#include "d3d12/interpret/bindings.h"
#include "d3d12/stored/stored_objects.h"
#include "model/findings.h"

namespace fp {

struct CheckedCall {
  const Action& action;
  EventSite at;
  std::function<EventSite(uint32_t call)> site_of;  // Takes kNoCall too.

  // False where the GPU decides that.
  bool surely_runs() const { return !action.indirect && !action.state.is_predicated(); }
};

class DescriptorCheck {
 public:
  DescriptorCheck(StoredObjects& objects, Findings& findings)
      : objects_(objects), findings_(findings) {}

  // False if the shaders can reach more than was added to `out`.
  bool add_shaders(const CheckedCall& call, std::vector<Touch>& out);
  void start_submission() { bindings_.emplace(objects_); }

  // A target, or the view that a clear names.
  void check_view(const Descriptor& view, EventSite at, EventSite bound_at);

  // Before `objects` learns of them.
  void see(const steps::Resource& resource);
  void see(const steps::Destroyed& destroyed);
  void see(const steps::Descriptors&) { dead_slots_.clear(); }

  // Placed buffers that overlap have the same addresses, so an address does not say which is meant.
  // Their uses by address are left out.
  void add_plain(std::vector<Access> accesses, std::vector<Touch>& out);

 private:
  struct Place;

  bool add_table(const Place& place, std::vector<Touch>& out);
  void add_slot(const Place& place, const Descriptor& view, std::vector<Touch>& out);
  void add_address(const Place& place, uint64_t address, uint64_t size, std::vector<Touch>& out);
  void find_dead_slot(Place place, ObjectId heap, Range slots);

  bool is_dead(ObjectId resource);
  void report(const Place& place, FindingKind kind, bool certain, ObjectId resource,
              std::string_view fault);

  StoredObjects& objects_;
  Findings& findings_;
  std::optional<Bindings> bindings_;
  std::map<std::pair<ObjectId, DescriptorKind>, std::set<uint32_t>> dead_slots_;  // By heap.
  std::map<ObjectId, std::map<ObjectId, bool>> overlapping_;  // By heap and buffer.
  AddressMap freed_;
};

}  // namespace fp
