// Follows the markers that are open on a queue, whether or not a capture runs, since a program may
// open one long before the frame.
#pragma once

#include "d3d12/record/software_queues.h"

namespace fp::record {

// Once the work has had its turn.
void follow_markers(Queue& queue, const QueueWork& work);

// Outermost first.
std::vector<steps::Marker> open_markers(const Queue& queue);
std::vector<std::string> open_marker_names(const Queue& queue);

}  // namespace fp::record
