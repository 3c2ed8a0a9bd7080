// Makes the copies that follow one call, with the barriers around them.
#pragma once

#include "d3d12/player/player.h"

namespace fp {

// Whether make_copies() has anything to put on a list for it.
inline bool needs_list(const Copy& copy) {
  return copy.kind != CopyKind::Predicate && !copy.is_mapped();
}

// Waits for room for the copies' readbacks, and gives the batch its transfers.
void start_batch(Batch& batch, TransferTools& tools, D3D12_COMMAND_LIST_TYPE type,
                 std::span<const Copy> copies, PlayerHost& host);
// Submits it, once its lists are closed.
void finish_batch(Batch batch, PlayerHost& host);

void read_mapped_copies(std::span<const Copy> copies, PlayerHost& host, Batch& batch);

// Under enhanced barriers, a buffer may be named in a legacy one only after this.
void finish_all_accesses(ID3D12GraphicsCommandList* list);

// For a list with no calls of the program's: each copy is made with its own sample pattern set.
void make_copies_alone(const Gpu& gpu, ID3D12GraphicsCommandList* list,
                       std::span<const Copy> copies, PlayerHost& host, Batch& batch);

// Is called while the resource is in COPY_SOURCE.
using CopyReader = std::function<void(const Copy&, ID3D12Resource*)>;

// Adds what it reads to `batch`, unless it is given another way to `read`.
void make_copies(const Gpu& gpu, ID3D12GraphicsCommandList* list, std::span<const Copy> copies,
                 PlayerHost& host, Batch& batch, const CopyReader& read = {});

}  // namespace fp
