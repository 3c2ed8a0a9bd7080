// Where the ways out of each branch meet again.
#pragma once

#include <cstddef>
#include <vector>

namespace fp {

// `next` has the successors of each node, and a node with none ends the program. For each node, the
// first later one on all its paths to an end, or `next.size()` if there is none.
std::vector<size_t> branch_joins(const std::vector<std::vector<size_t>>& next);

}  // namespace fp
