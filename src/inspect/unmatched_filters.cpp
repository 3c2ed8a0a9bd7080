#include "inspect/unmatched_filters.h"

#include "format/setting_values.h"
#include "store/resource_names.h"

namespace fp {

std::vector<std::string> unmatched_filters(const FrameFile& file, const CheckpointFilter& filter) {
  std::vector<std::string> sentences;
  const auto look_for = [&](std::string_view what, const std::vector<std::string>& entries,
                            std::string_view table, std::string_view match) {
    Statement found = file.prepare(text("SELECT 1 FROM {} WHERE {}", table, match));
    for (const std::string& entry : entries) {
      if (found.with(lower_case(entry)).step()) continue;
      sentences.push_back(
          text("--{0} '{1}' matches no {0} in the capture; `frameproof find` looks one up", what,
               entry));
    }
  };
  look_for("marker", filter.markers, "markers", "instr(lower(name), ?)");
  look_for("resource", filter.resources, kEveryResourceName, "instr(lower(name), ?)");
  look_for("shader", filter.shaders, "shaders", "instr(hash, ?) = 1");

  const bool filters = !filter.kinds.empty() || !filter.markers.empty() ||
                       !filter.resources.empty() || !filter.shaders.empty();
  if (filters && sentences.empty() && !file.prepare("SELECT 1 FROM checkpoints").step())
    sentences.emplace_back("no checkpoint passes all of the filters, so the capture has none");
  return sentences;
}

}  // namespace fp
