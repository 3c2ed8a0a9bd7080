// Follows tile mappings always, and writes to a capture those that it needs, with their contents.
#pragma once

#include "d3d12/record/live_objects.h"
#include "d3d12/timeline/initial_contents.h"

namespace fp::record {

// Takes an encoded call of a queue.
void follow_tile_mappings(ByteView call);

// Writes the resource's mappings that changed, and adds to `plan` the copies of the mapped parts
// that are used and not yet known.
void save_tiles(Described& resource, const ResourceUse& use, LiveObjects& live, Journal& journal,
                InitialContents& initial, Plan& plan);

}  // namespace fp::record
