// Ends the queries that are open at a split, begins them again behind it, and gives the program the
// sums of their parts.
#pragma once

#include "d3d12/player/player.h"
#include "d3d12/player/predication.h"

namespace fp {

// Whether the action begins or resolves a query that has a sum.
bool touches_sums(const Action& action, const QuerySums& sums);

// Serves one submission.
class SplitQueries {
 public:
  SplitQueries(const Gpu& gpu, PlayerHost& host) : gpu_(gpu), host_(host) {}

  // Each action, also of a list that runs as it is.
  void see(const Action& action);

  // Whether a query that was split has ended in this batch.
  bool has_parts() const { return !parts_.empty(); }
  // At a split. It also fetches those last parts, since an open query could count a resolve.
  void suspend(ID3D12GraphicsCommandList* list, std::span<const Queries> open, Batch& batch);
  void resume(ID3D12GraphicsCommandList* list, std::span<const Queries> open);
  // Once the batch before a split is submitted. It waits for the GPU if that has any parts.
  void add_up();

  // Runs the program's call, with a copy of the sum for each query that has one.
  void resolve(ID3D12GraphicsCommandList* list, const api::list::ResolveQueryData& call,
               ObjectId heap, Transfers& transfers, Predication& predication);

 private:
  ID3D12QueryHeap* heap_of(const Queries& query) {
    return static_cast<ID3D12QueryHeap*>(host_.object(query.heap));
  }

  const Gpu& gpu_;
  PlayerHost& host_;
  std::vector<Queries> parts_;                  // Of the current batch.
  std::vector<Owned<ID3D12Resource>> results_;  // Where they go, one each.
};

}  // namespace fp
