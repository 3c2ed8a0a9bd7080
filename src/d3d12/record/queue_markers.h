// Follows the markers that are open on a queue, whether or not a capture runs, since a program may
// open one long before the frame.
#pragma once

#include "d3d12/record/object.h"

namespace fp::record {

// Any action of the queue's work, once that has had its turn.
void follow_marker(ObjectId queue, const Action& action, MarkerPlace place);

// Outermost first.
std::vector<steps::Marker> open_markers(const Queue& queue);
std::vector<std::string> open_marker_names(const Queue& queue);

}  // namespace fp::record
