// Moves regions of resources to and from the CPU, bit for bit, as part of one submission.
#pragma once

#include <functional>
#include <memory>

#include "base/bytes.h"
#include "d3d12/player/gpu.h"
#include "d3d12/player/staging_arena.h"
#include "model/region.h"

namespace fp {

// What all transfers on a device share: the pools, and the pipelines for multisampled textures.
class TransferTools {
 public:
  TransferTools(const Gpu& gpu, uint64_t budget);
  ~TransferTools();

  StagingPool& readback();

 private:
  friend class Transfers;
  struct State;
  std::unique_ptr<State> state_;
};

// Into the caller's lists go only copies, and barriers on the tool's own resources. Whatever needs
// a shader goes into lists that run before and after them, so that no binding changes and no query
// counts it. It must live until the GPU is done with the submission.
class Transfers {
 public:
  // `readback_bytes` is the sum of staging_bytes() over the reads to come. No more than the larger
  // of that and what the budget has free is taken from the pool.
  Transfers(TransferTools& tools, D3D12_COMMAND_LIST_TYPE queue_type, uint64_t readback_bytes);
  ~Transfers();

  // The subresource is in COPY_SOURCE. Returns the index to give to bytes(). Throws an Error if the
  // region cannot be copied; nothing was recorded then. Several threads may be in this and
  // read_mapped() at once, each with a list of its own.
  size_t read(ID3D12GraphicsCommandList* list, ID3D12Resource* resource, const Region& region);

  // The same in two steps, for a region with one sample: into a buffer of the caller's, which has
  // room for its staging_bytes() from `offset` on, and from there back.
  StagedRows stage(ID3D12GraphicsCommandList* list, ID3D12Resource* resource, const Region& region,
                   ID3D12Resource* buffer, uint64_t offset);
  size_t read(ID3D12GraphicsCommandList* list, const StagedRows& staged);

  // Bytes of a buffer in a readback heap. They are read only when bytes() asks.
  size_t read_mapped(ID3D12Resource* buffer, const Region& region);

  // The subresource is in COPY_DEST, and `bytes` are laid out as Shape says. Nothing outside the
  // region changes. Throws as read() does.
  // Wine's runtime copies multisampled depth and stencil only together. Write such a subresource
  // before the caller's lists change either plane, and if both planes, one right after the other.
  void write(ID3D12GraphicsCommandList* list, ID3D12Resource* resource, const Region& region,
             ByteView bytes);

  // Closed lists to submit before and after the caller's, or null. Ask once all is recorded.
  ID3D12CommandList* close_prologue();
  ID3D12CommandList* close_epilogue();

  // What a read found, laid out as Shape says, with the unused bits of 24-bit depth zeroed. Ask
  // once the GPU is done, from any thread.
  Bytes bytes(size_t read) const;
  // The same with no copy, where the readback memory holds them just so.
  void show(size_t read, const std::function<void(ByteView)>& to) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace fp
