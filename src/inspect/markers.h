// The tree of markers that a program put around its events.
#pragma once

#include <unordered_map>
#include <vector>

#include "store/frame_file.h"

namespace fp {

enum class MarkerId : uint64_t { None = 0 };

// A program that never ends its markers nests them without limit.
constexpr size_t kDeepestMarkerPath = 32;

class MarkerTree {
 public:
  explicit MarkerTree(const FrameFile& file);

  // From the outermost marker down to `id`. Only the innermost kDeepestMarkerPath are given.
  std::vector<MarkerId> path(MarkerId id) const;
  std::vector<std::string> path_names(MarkerId id) const;

 private:
  struct Marker {
    MarkerId parent;
    std::string name;
  };

  std::unordered_map<MarkerId, Marker> markers_;
};

}  // namespace fp
