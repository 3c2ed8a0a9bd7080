// Follows tile mappings always, and writes to a capture those that it needs, with their contents.
#pragma once

#include "d3d12/plan/initial_contents.h"
#include "d3d12/record/live_objects.h"

namespace fp::record {

// Takes an encoded call of a queue.
void follow_tile_mappings(ByteView call);

// Gives the resource's mappings that changed, and adds to `plan` the copies of the mapped parts
// that are used and not yet known.
steps::Tiles save_tiles(Described& resource, const ResourceUse& use, LiveObjects& live,
                        InitialContents& initial, Plan& plan);

}  // namespace fp::record
