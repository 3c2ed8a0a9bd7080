// The cases. Each returns if it passes. Those that are not about a format ignore it.
#pragma once

#include "rig.h"

namespace fp {

// round_trips.cpp
void array_round_trip(Rig& rig, DXGI_FORMAT format);
void line_round_trip(Rig& rig, DXGI_FORMAT format);
void volume_round_trip(Rig& rig, DXGI_FORMAT format);
void samples_round_trip(Rig& rig, DXGI_FORMAT format);
void every_pattern(Rig& rig, DXGI_FORMAT format);
void one_plane_alone(Rig& rig, DXGI_FORMAT format);
void other_queues(Rig& rig, DXGI_FORMAT format);

// known_values.cpp
void drawn_values(Rig& rig, DXGI_FORMAT format);
void cleared_volume_slice(Rig& rig, DXGI_FORMAT format);

// resources.cpp
void buffer_ranges(Rig& rig, DXGI_FORMAT format);
void many_small_reads(Rig& rig, DXGI_FORMAT format);
void budget_holds(Rig& rig, DXGI_FORMAT format);
void pool_reuse(Rig& rig, DXGI_FORMAT format);
void refusals(Rig& rig, DXGI_FORMAT format);
void counted_objects(Rig& rig, DXGI_FORMAT format);
void fence_waits(Rig& rig, DXGI_FORMAT format);
void root_signature_bytes(Rig& rig, DXGI_FORMAT format);

}  // namespace fp
