// Makes the copies that follow one call, with the barriers around them.
#pragma once

#include "d3d12/player/player.h"

namespace fp {

// Adds what it reads to `batch`.
void make_copies(const Gpu& gpu, ID3D12GraphicsCommandList* list, std::span<const Copy> copies,
                 PlayerHost& host, Batch& batch);

}  // namespace fp
