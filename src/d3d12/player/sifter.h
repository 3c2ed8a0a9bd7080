// Carries out the sifted copies of one submission.
#pragma once

#include "d3d12/player/player.h"
#include "d3d12/player/sieve.h"

namespace fp {

// What fails here ends the sifting, and nothing else: the runs' own checkpoints are still taken.
class Sifter {
 public:
  // `sieve` is kept for later submissions, and replaced where it is too small.
  Sifter(const Gpu& gpu, TransferTools& tools, std::shared_ptr<Sieve>& sieve, const Plan& plan,
         PlayerHost& host)
      : gpu_(gpu), tools_(tools), sieve_(sieve), plan_(plan), host_(host) {}

  // Each call in turn. If it has sifted copies, the next two go right before and right after it.
  bool comes_to(uint32_t call);
  void copy_before(ID3D12GraphicsCommandList* list, Batch& batch);
  void copy_after(ID3D12GraphicsCommandList* list, Batch& batch);

  // Once the batch before a split is submitted. If that sifted anything, it waits for the GPU, and
  // submits a batch that reads what changed.
  void read_changes(D3D12_COMMAND_LIST_TYPE type);

  const std::vector<SiftFinding>& findings() const { return findings_; }

 private:
  struct Staged {
    Copy copy;
    StagedRows rows;
    bool is_buffer = false;
  };

  std::span<const Copy> of_call() const {
    return std::span(plan_.sifted).subspan(first_, end_ - first_);
  }
  void make_room();
  std::vector<Staged> stage(ID3D12GraphicsCommandList* list, std::span<const Copy> copies,
                            ID3D12Resource* into, Batch& batch);
  void compare(D3D12_COMMAND_LIST_TYPE type);
  void give_up(const std::exception& error);

  const Gpu& gpu_;
  TransferTools& tools_;
  std::shared_ptr<Sieve>& sieve_;
  const Plan& plan_;
  PlayerHost& host_;

  size_t first_ = 0;  // These two are the current call's, among the plan's sifted copies.
  size_t end_ = 0;
  uint64_t used_ = 0;
  std::vector<Staged> staged_;
  std::vector<SiftFinding> findings_;
  bool failed_ = false;
};

}  // namespace fp
