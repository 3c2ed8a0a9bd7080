// Rewrites the calls whose addresses and identifiers lie in buffers, or belong to the driver.
#pragma once

#include "d3d12/replay/replayed_structures.h"
#include "d3d12/stored/stored_objects.h"

namespace fp {

// The replay has its own memory for these, which the program's barriers do not name. So it puts
// wait_for_writes() on each side.
inline bool uses_driver_memory(const Action& action) {
  return action.scratch || action.structure_copy;
}

class AddressedCalls {
 public:
  // Is told when the replay's own records could not be used.
  using Complain = std::function<void(const Copy&, const std::string&)>;

  AddressedCalls(const Gpu& gpu, ReplayedObjects& objects, StepSource& source, RunNow run_now,
                 Complain complain);

  // Each step of the recording, before it runs.
  void follow(const Step& step);
  void add(const steps::Structure& record) { structures_.build(record, source_); }

  // If the plan's splits are kept, records are read from the replay's `own` buffers. Otherwise, the
  // captured ones stand in.
  void start(const steps::Submission& submission, bool own);
  // The GPU is done with the submission.
  void finish() { kept_.clear(); }

  // What the actions must be interpreted with.
  Objects& stored() { return stored_; }
  // As PlayerHost::adapt.
  const api::Call* adapt(ID3D12GraphicsCommandList* list, const Action& action,
                         const api::Call& call);

 private:
  struct Backing {
    Owned<ID3D12Resource> buffer;
    uint64_t size = 0;
  };

  std::optional<CallRecords> records_of_action();
  std::expected<Bytes, std::string> read_own(uint64_t address, uint64_t size);
  Identifier identifier(const Identifier& captured, bool program);
  IUnknown* state_object();
  const api::Call* with_records(ID3D12GraphicsCommandList* list, const api::Call& call,
                                const CallRecords& records);
  void set_graph(ID3D12GraphicsCommandList* list, uint64_t table);
  template <class T>
  const T* kept(const T& value) {
    return std::pmr::polymorphic_allocator<>(&arena_).new_object<T>(value);
  }
  template <class T>
  const api::Call* changed(const T& arguments) {
    return kept(api::Call{T::id, kept(arguments)});
  }

  const Gpu& gpu_;
  ReplayedObjects& objects_;
  StepSource& source_;
  RunNow run_now_;
  Complain complain_;
  StoredObjects stored_;
  ReplayedStructures structures_;
  std::map<std::pair<ObjectId, Identifier>, Identifier> identifiers_;
  std::map<std::pair<Identifier, uint64_t>, Backing> backings_;  // By graph and captured address.

  const Plan* plan_ = nullptr;
  bool own_ = false;
  const Action* action_ = nullptr;
  api::Arena arena_;
  std::vector<Owned<ID3D12Resource>> kept_;
};

}  // namespace fp
