// Writes the bench's next submission: works with the state that they need, and barriers and reads.
#pragma once

#include "d3d12/interpret/direct_calls.h"
#include "d3d12/probe/bench_objects.h"

namespace fp::probe {

// How a draw is to differ from the program's.
struct DrawChange {
  std::optional<ObjectId> pipeline;
  std::optional<ObjectId> signature;  // With the parameters of its own, and perhaps more.
  std::shared_ptr<const std::vector<Descriptor>> targets;
  // Calls that follow its state, and replace parts of that.
  std::vector<Bytes> state;
  std::optional<uint32_t> vertices, instances;  // Only the first so many.
  Bytes before, after;                          // Calls around it and its state.
};

class BenchTape {
 public:
  using Taker = std::function<void(ByteView)>;

  explicit BenchTape(BenchObjects& objects) : objects_(objects) {}

  // Before the next work.
  void want(const StateNeed& need);
  // For the next call or work alone.
  void borrow(const StateNeed& need);
  void forget_wants();

  void add_work(const FlatStretch& stretch, const FlatWork& work, const DrawChange& change);
  // With its Views.
  void add_call(ByteView encoded);
  // `take` is called by the time that submit() returns.
  void add_read(const Region& region, Taker take);
  void submit();
  bool has_calls() const { return !events_.empty(); }

  // For the observer of the bench.
  void found(uint64_t copy, ByteView bytes) { running_takers_.at(copy)(bytes); }
  // Between submissions, from the region's present state and back to it.
  Copy copy_of(const Region& region, CopyKind kind, uint64_t id);

 private:
  using Subresource = std::pair<ObjectId, uint32_t>;

  // What is bound on the open list.
  struct Bound {
    const FlatWork* work = nullptr;
    ObjectId pipeline = ObjectId::None;
    std::optional<ObjectId> signature;
    std::vector<api::CallId> replaced;
    std::shared_ptr<const void> targets;
  };

  void start_list();
  void put(ByteView encoded);
  void put_with_views(ByteView encoded);
  void put_barriers();
  void bind(const FlatStretch& stretch, const FlatWork& work, const DrawChange& change);

  BenchObjects& objects_;
  std::map<Subresource, D3D12_RESOURCE_STATES> wanted_, borrowed_;
  std::set<Subresource> stale_;     // It may not be in the state that is wanted.
  std::set<Subresource> decaying_;  // It was moved in this submission.
  bool has_unfinished_writes_ = false;

  steps::Submission submission_;
  std::vector<int64_t> events_;
  int64_t event_ = 0;
  Bound bound_;
  std::map<uint64_t, Taker> takers_, running_takers_;
};

}  // namespace fp::probe
