// Rewrites the calls whose addresses and identifiers lie in buffers, or belong to the driver.
#pragma once

#include "d3d12/recording/recorded_objects.h"
#include "d3d12/replay/replayed_structures.h"
#include "d3d12/replay/translated_blocks.h"

namespace fp {

// The replay has its own memory for these, which the program's barriers do not name. So it puts
// wait_for_writes() on each side.
bool uses_driver_memory(const api::Call& call);

class AddressedCalls {
 public:
  // Is told when the replay's own records could not be used.
  using Complain = std::function<void(const Copy&, const std::string&)>;

  AddressedCalls(const Gpu& gpu, ReplayedObjects& objects, Recording& recording, RunNow run_now,
                 Complain complain);

  // Each step of the recording, before it runs.
  void follow(const Step& step);
  void add(const records::Structure& record) { structures_.build(record, recording_); }

  // If the plan's cuts are kept, records are read from the replay's `own` buffers. Otherwise, the
  // captured ones stand in.
  void start(const records::Submission& submission, bool own);
  // The GPU is done with the submission.
  void finish() { kept_.clear(); }

  // Each call as it was taped, and then as it was translated. Null for a call to leave out.
  void see(const api::Call& taped);
  const api::Call* adapt(ID3D12GraphicsCommandList* list, uint32_t number, const api::Call& call);

 private:
  struct Backing {
    Owned<ID3D12Resource> buffer;
    uint64_t size = 0;
  };

  std::optional<CallRecords> records_of(uint32_t number);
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
  Recording& recording_;
  RunNow run_now_;
  Complain complain_;
  RecordedObjects recorded_;
  ReplayedStructures structures_;
  std::map<std::pair<ObjectId, Identifier>, Identifier> identifiers_;
  std::map<std::pair<Identifier, uint64_t>, Backing> backings_;  // By graph and captured address.

  std::span<const Copy> captured_;
  bool own_ = false;
  Bindings bindings_;
  api::Call taped_;
  api::Arena arena_;
  std::vector<Owned<ID3D12Resource>> kept_;
};

}  // namespace fp
