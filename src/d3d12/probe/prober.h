// Redoes stretches of a capture on a device, for questions about what happened in them.
#pragma once

#include "d3d12/replay/replay.h"
#include "model/probing.h"

namespace fp::probe {

std::unique_ptr<Prober> make_prober(const FrameFile& file, ID3D12Device* device,
                                    const ReplayOptions& options);

}  // namespace fp::probe
