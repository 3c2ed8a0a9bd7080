#include "inspect/markers.h"

#include <algorithm>

namespace fp {

MarkerTree::MarkerTree(const FrameFile& file) {
  for (Statement row = file.prepare("SELECT id, parent, name FROM markers"); row.step();) {
    markers_[row.number<MarkerId>(0)] = {row.number<MarkerId>(1), row.string(2)};
  }
}

std::vector<MarkerId> MarkerTree::path(MarkerId id) const {
  std::vector<MarkerId> ids;
  while (id != MarkerId::None && markers_.contains(id) && ids.size() < kDeepestMarkerPath) {
    ids.push_back(id);
    id = markers_.at(id).parent;
  }
  std::ranges::reverse(ids);
  return ids;
}

std::vector<std::string> MarkerTree::path_names(MarkerId id) const {
  std::vector<std::string> names;
  for (const MarkerId step : path(id)) names.push_back(markers_.at(step).name);
  return names;
}

}  // namespace fp
